"""Senseval-2 lexical samples, read as a monolingual corpus or as uses of target words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensift.corpus.rows import Origin, ParallelRow
from sensift.errors import InputError
from sensift.formats.input_file import TEXT_LABEL, InputFile
from sensift.formats.text_files import normalize_line
from sensift.formats.xml_stream import Element, extract_text, iter_elements

NAME = "Senseval-2"
HEAD_MARKER = "\ue000"  # a private-use character, which does not occur in text


class SensevalInstance(NamedTuple):
    """An `<instance>` element. `left`, `target` and `right` are empty if it has no `<head>`."""

    id: str
    lemma: str  # the `item` attribute of the enclosing `<lexelt>`
    document: str
    language_label: str
    line_number: int
    contexts: list[str]
    left: str
    target: str
    right: str


def recognises(file: InputFile) -> bool:
    return bool(re.search(r"<lexelt\b", file.head_markup))


def read(file: InputFile) -> Iterator[ParallelRow]:
    """Yield one row per `<context>`."""
    for instance in iter_instances(file):
        for context in instance.contexts:
            yield ParallelRow({instance.language_label: context}, Origin(instance.id, instance.document))


def read_lexical_sample(file: InputFile) -> list[SensevalInstance]:
    """Return the instances. Raise `InputError` unless each has a lemma, a target and a unique id."""
    instances: dict[tuple[str, str], SensevalInstance] = {}
    for instance in iter_instances(file):
        location = f"{file.name}, line {instance.line_number}: the instance {instance.id}".strip()
        if not (instance.id and instance.lemma):
            raise InputError(f"{location} needs an id, and a <lexelt item=...> around it.")
        if not instance.target:
            raise InputError(f"{location} has no target word. Mark it with <head>.")
        if (instance.lemma, instance.id) in instances:
            raise InputError(f"{location} has the id of an earlier one. Give each its own.")
        instances[instance.lemma, instance.id] = instance
    if not instances:
        raise InputError(f"{file.name} is XML, but not Senseval-2: it has no <instance>.")
    return list(instances.values())


def iter_instances(file: InputFile) -> Iterator[SensevalInstance]:
    """Yield the instances in document order, without validation."""
    for element in iter_elements(file, "instance"):
        contexts = [extract_text(context) for context in element.iter("context")]
        left, target, right = _split_at_head(element)
        yield SensevalInstance(
            id=element.get("id", ""),
            lemma="".join(element.xpath("ancestor::lexelt[1]/@item")),
            document=element.get("docsrc", ""),
            language_label=element.getroottree().getroot().get("lang", TEXT_LABEL),
            line_number=element.sourceline,
            contexts=contexts,
            left=left,
            target=target,
            right=right,
        )


def _split_at_head(instance: Element) -> tuple[str, str, str]:
    """Return the text before, in and after the first `<head>`, whose content is overwritten."""
    head = instance.find("context//head")
    if head is None:
        return "", "", ""
    target = extract_text(head)
    head.clear(keep_tail=True)
    head.text = HEAD_MARKER
    left, _, right = extract_text(next(head.iterancestors("context"))).partition(HEAD_MARKER)
    return normalize_line(left), normalize_line(target), normalize_line(right)
