"""The most that everypage takes on. Each is well above what an office brings."""

FILE_BYTES = 2 * 1024**3
PAGES = 50_000  # a file, with its attachments
IMAGE_PIXELS = 300_000_000  # an A0 sheet at 400 dpi has 248 million
PAGE_CHARACTERS = 200_000  # a broadsheet of small print has about 60,000
PAGE_CONTENT_BYTES = 256 * 1024**2  # a page's drawing instructions, unpacked
ATTACHMENT_DEPTH = 5  # a forwarded mail's ZIP of portfolios is 4
ATTACHMENTS = 5_000  # in a container, with those inside them
UNPACKED_BYTES = 4 * 1024**3  # of all of those
PARTS_BYTES = 1024**3  # an Office file's parts, unpacked; a sheet of a million cells has 50 MB
TABLE_PLACES = 20_000_000  # rows times columns
WORKER_BYTES = 4 * 1024**3
UPLOAD_BYTES = 512 * 1024**2

# Not a refusal: a larger page is shrunk to this before it is recognised.
RECOGNISED_PIXELS = 80_000_000
RECOGNISED_SIDE = 30_000
MOST_OF_A_KIND = 25  # findings on one page
