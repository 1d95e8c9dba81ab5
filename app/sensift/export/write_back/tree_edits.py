"""Edits of an element tree that keep its indentation."""

from collections.abc import Sequence

from sensift.formats.xml_stream import Element


def _get_preceding_text(element: Element) -> str:
    previous = element.getprevious()
    parent = element.getparent()
    return "" if parent is None else (parent.text if previous is None else previous.tail) or ""


def _set_preceding_text(element: Element, text: str) -> None:
    if (previous := element.getprevious()) is None:
        element.getparent().text = text
    else:
        previous.tail = text


def _get_indentation(element: Element) -> str:
    """Return the line break and indentation before `element`, or "" if it does not start a line."""
    _, line_break, last_line = _get_preceding_text(element).rpartition("\n")
    return line_break + last_line if line_break and not last_line.strip() else ""


def move_new_child(element: Element, previous: Element | None) -> None:
    """Move the just appended `element` after its sibling `previous`, or to the start for None."""
    parent = element.getparent()
    if previous is not None:
        previous.addnext(element)
        if not (previous.tail or "").strip():
            element.tail = previous.tail
            previous.tail = _get_indentation(previous)
    elif len(parent) > 1:
        element.tail = _get_indentation(parent[0])
        parent.insert(0, element)
    elif indentation := _get_indentation(parent):
        step = indentation.removeprefix(_get_indentation(parent.getparent()) or "\n")
        parent.text = (parent.text or "").rstrip() + indentation + step.strip("\n")
        element.tail = indentation


def remove_element(element: Element) -> None:
    """Remove `element` and its indentation, but not the text after it."""
    preceding_text = _get_preceding_text(element).removesuffix(_get_indentation(element))
    _set_preceding_text(element, preceding_text + (element.tail or ""))
    element.getparent().remove(element)


def sort_siblings(elements: Sequence[Element]) -> bool:
    """Permute those `elements` that share a parent into the given order. Return whether any has moved.

    The text between the elements and their numbers `n` and `order` stay at their positions.
    """
    has_moved = False
    for parent in dict.fromkeys(element.getparent() for element in elements):
        siblings = [element for element in elements if element.getparent() is parent]
        current = [child for child in parent if child in siblings] if parent is not None else siblings
        if current == siblings:
            continue
        slots = [(parent.index(element), element.tail, dict(element.attrib)) for element in current]
        for element in siblings:
            parent.remove(element)
        for element, (index, tail, attributes) in zip(siblings, slots, strict=True):
            element.tail = tail
            parent.insert(index, element)
            for name in ("n", "order"):
                if name in attributes and name in element.attrib:
                    element.set(name, attributes[name])
        has_moved = True
    return has_moved
