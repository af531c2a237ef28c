"""The engines that come with everypage."""
