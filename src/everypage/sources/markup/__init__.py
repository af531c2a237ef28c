"""Files that state their structure and not their look: Office files, web pages, mail and text."""
