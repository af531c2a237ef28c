"""Says which headings each block stands under."""

from collections.abc import Callable, Iterator, Sequence

from everypage.model.records import Block, Page, files_of


def under_headings[Opened](
    pages: Sequence[Page], opened: Callable[[Page, Block], Opened]
) -> Iterator[tuple[Page, Block, list[Opened]]]:
    """Yield each block with what `opened` made of its headings, from the outermost.

    A heading is the last of its own.
    """
    for own in files_of(pages):
        levels, trail = list[int](), list[Opened]()
        for page, block in ((each, block) for each in own for block in each.blocks):
            if block.kind == "heading":
                levels = [level for level in levels if level < block.level] + [block.level]
                trail = [*trail[: len(levels) - 1], opened(page, block)]
            yield page, block, trail
