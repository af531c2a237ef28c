"""What the tests of routing and of fonts share."""

import everypage

OTHER = "Printing is capped at $9,300 in all."


def only_page(data, **options):
    (page,) = everypage.read(data, **options).pages
    return page
