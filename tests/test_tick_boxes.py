"""A box says whether it is ticked, and stays with its label."""

import pytest
from marking import BOTH_WAYS, read, tick_box
from pages import (
    at,
    flat,
)


@BOTH_WAYS
def test_boxes_say_which_is_ticked(scanned):
    labels = at(400, ["Library", "Museum", "School"], x=88, step=14)
    boxes = [tick_box(72, 391 - 14 * row, row == 1) for row in range(3)]
    assert "☐ Library ☒ Museum ☐ School" in flat(read(labels, *boxes, scanned=scanned).text)


@pytest.mark.parametrize(
    ("scanned", "rounding", "sign"), [(False, 0, "☒"), (True, 0, "☒"), (False, 4.5, "•")]
)
def test_box_that_is_filled_in_is_ticked_and_a_bullet_is_not(scanned, rounding, sign):
    def filled(canvas):
        canvas.roundRect(72, 377, 9, 9, rounding, fill=1)

    labels = at(400, ["Library", "Museum", "School"], x=88, step=14)
    page = read(labels, tick_box(72, 391, False), filled, tick_box(72, 363, False), scanned=scanned)
    assert f"☐ Library {sign} Museum ☐ School" in flat(page.text)


@BOTH_WAYS
def test_filled_box_among_crossed_ones_is_ticked(scanned):
    def boxes(canvas):
        tick_box(72, 391, True, 10)(canvas)
        canvas.rect(72, 371, 10, 10, fill=1)
        tick_box(72, 351, True, 10)(canvas)

    page = read(at(400, ["Library", "Museum", "School"], x=90, step=20), boxes, scanned=scanned)
    assert "☒ Library ☒ Museum ☒ School" in flat(page.text)


@pytest.mark.parametrize(("signs", "meant"), [("❏■❏", "❏☒❏"), ("■■■", "■■■")])
def test_typed_square_is_a_tick_only_among_boxes(signs, meant):
    labels = at(400, ["Library", "Museum", "School"], x=90, step=20)
    page = read(labels, at(400, list(signs), font="ZapfDingbats", step=20))
    assert "{} Library {} Museum {} School".format(*meant) in flat(page.text)


def test_form_box_stays_with_the_label_before_it():
    def form(canvas):
        for x, label in (72, "Yes"), (144, "No"):
            canvas.drawString(x, 400, label)
            canvas.acroForm.checkbox(x=x + 22, y=392, size=18, checked=label == "Yes")

    assert "Yes ☒ No ☐" in read(form).text
