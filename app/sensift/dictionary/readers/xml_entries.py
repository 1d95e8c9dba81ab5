"""Reading the entries of a TEI, LIFT, DMLex or Lexonomy element tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sensift.dictionary.model import DictionaryFormat, SenseKind, SourceEntry, SourceSense
from sensift.dictionary.readers.xml_fields import (
    ENTRY_TAGS,
    LEXONOMY_FORMATS,
    SENSE_TAGS,
    XML_ID,
    extract_content,
    extract_own_text,
    find_children,
    find_text_elements,
    get_language_tag,
    get_role,
    split_equivalents,
)
from sensift.formats.xml_stream import Element, get_local_name

HOMOGRAPH_NUMBERS = "¹²³⁴⁵⁶⁷⁸⁹"
FORM_TAGS = ("headword", "form", "orth", "lexical-unit", "variant")


@dataclass
class XmlEntryReader:
    """Reads `root`, and records the elements of each entry and sense for the editors."""

    root: Element
    format: DictionaryFormat
    entry_elements: dict[SourceEntry, Element] = field(default_factory=dict)
    # By `id(sense)`, outermost first. A sense has several if an element only wraps another.
    sense_elements: dict[int, list[Element]] = field(default_factory=dict)

    def read_entries(self) -> list[SourceEntry]:
        self._parent_ids = {
            members[1].get("ref"): members[0].get("ref")
            for relation in self.root.iter("{*}relation")
            if relation.get("type", "").startswith("subsens")
            and len(members := find_children(relation, "member")) == 2
        }
        self._nested_entries: set[Element] = set()  # those that were read as part of another entry
        self._senses: list[SourceSense] = []  # keeps every `id(sense)` in use
        for element in self.root.iter(*(f"{{*}}{tag}" for tag in ENTRY_TAGS)):
            if element not in self._nested_entries and (entry := self._read_entry(element)):
                self.entry_elements[entry] = element
        return list(self.entry_elements)

    def _read_forms(self, element: Element) -> list[str]:
        """Return the distinct spellings of an entry. A LIFT citation form precedes the lexeme form."""
        fields = find_children(element, "citation") + find_children(element, *FORM_TAGS)
        holders = [
            holder
            for form in fields
            if form.get("type") not in ("inflected", "infl")
            for holder in find_text_elements(form)
            if self.format != "tei" or get_local_name(holder) != "form" or not len(holder)
        ]
        if self.format in LEXONOMY_FORMATS and get_local_name(element) == "entry":
            holders.insert(len(find_children(element, "headword")), element)
        forms = (extract_own_text(holder, self.format) for holder in holders)
        return list(dict.fromkeys(filter(None, (form.rstrip(HOMOGRAPH_NUMBERS) for form in forms))))

    def _read_entry(self, element: Element) -> SourceEntry | None:
        forms = self._read_forms(element)
        if (
            not forms
            and (parent := element.getparent()) is not None
            and get_local_name(parent) == "superEntry"
        ):
            forms = self._read_forms(parent)
        if not forms:
            return None
        entry = SourceEntry(
            headword=forms[0],
            variants=forms[1:],
            part_of_speech=self._read_part_of_speech(element),
            kind=_read_expression_kind(element) if " " in forms[0] else "idiom",
        )
        entry.senses = self._read_entry_senses(element, entry)
        return entry

    def _read_part_of_speech(self, entry: Element) -> str:
        for element in entry.iter("{*}pos", "{*}partOfSpeech", "{*}grammatical-info", "{*}gram"):
            if get_local_name(element) != "gram" or element.get("type") == "pos":
                return extract_content(element, self.format)
        return ""

    def _read_entry_senses(self, element: Element, entry: SourceEntry) -> list[SourceSense]:
        """Return the senses of an entry element. Without sense elements, its own fields are one sense."""
        if senses := self._read_child_senses(element, entry):
            return senses
        sense = self._read_fields(element, entry)
        return [sense] if _has_content(sense) else []

    def _read_child_senses(self, parent: Element, entry: SourceEntry) -> list[SourceSense]:
        """Return the senses below `parent`, and append the expressions there to `entry.expressions`."""
        senses: list[SourceSense] = []
        sense_by_id: dict[str, SourceSense] = {}
        for element in self._iter_sense_elements(parent, entry):
            number = element.get("n", "")
            parent_id = self._parent_ids.get(element.get("id"), number.rstrip("abcdefghijklmnopqrstuvwxyz"))
            supersense = None if number.isdigit() else sense_by_id.get(parent_id)
            subtree = self._read_sense(element, entry)
            (supersense.subsenses if supersense else senses).extend(subtree)
            for sense in subtree[:1]:
                sense_by_id |= {key: supersense or sense for key in (element.get("id"), number) if key}
        return senses

    def _iter_sense_elements(self, parent: Element, entry: SourceEntry) -> Iterator[Element]:
        """Yield the nearest sense elements, which may be grouped by homograph or part of speech."""
        for child in find_children(parent):
            tag = get_local_name(child)
            role = get_role(child)
            if tag in SENSE_TAGS:
                yield child
            elif role == "expression":
                citation_form = extract_content(child, self.format, entry.headword)
                self._add_expression(entry, citation_form, child, [self._read_fields(child, entry)])
            elif tag in ENTRY_TAGS:
                forms = self._read_forms(child)
                if not forms or forms[0] == entry.headword:
                    self._nested_entries.add(child)
                    yield from self._iter_sense_elements(child, entry)
                elif " " in forms[0] or child.get("type") == "relatedEntry":
                    self._nested_entries.add(child)
                    senses = self._read_entry_senses(child, entry) or [self._read_fields(child, entry)]
                    self._add_expression(entry, forms[0], child, senses)
            elif not role and len(child):
                yield from self._iter_sense_elements(child, entry)

    def _read_sense(self, element: Element, entry: SourceEntry) -> list[SourceSense]:
        """Return the sense of `element`, or the senses that it merely groups, in at most two levels."""
        sense = self._read_fields(element, entry)
        expression_count = len(entry.expressions)
        children = self._read_child_senses(element, entry)
        has_meaning = bool(sense.definition or sense.equivalents or sense.examples)
        if not has_meaning and len(children) == 1 and not (sense.indicator and children[0].indicator):
            children[0].indicator = children[0].indicator or sense.indicator
            children[0].label = children[0].label or sense.label
            self.sense_elements[id(children[0])].insert(0, element)
            senses = children
        elif _has_content(sense):
            sense.subsenses = [descendant for child in children for descendant in _flatten(child)]
            senses = [sense]
        else:
            for child in children + entry.expressions[expression_count:]:
                child.label = child.label or sense.label
            senses = children
        forms = self._read_forms(element) if self.format == "tei" else []
        if forms and " " in forms[0] and forms[0] != entry.headword:
            self._add_expression(entry, forms[0], element, senses)
            return []
        return senses

    def _add_expression(
        self, entry: SourceEntry, citation_form: str, element: Element, senses: list[SourceSense]
    ) -> None:
        for sense in senses:
            sense.kind = _read_expression_kind(element)
            sense.citation_form = citation_form
            elements = self.sense_elements[id(sense)]
            if len(senses) == 1 and element not in elements:
                elements.insert(0, element)
        entry.expressions += senses

    def _read_fields(self, element: Element, entry: SourceEntry) -> SourceSense:
        texts: dict[str, list[str]] = {role: [] for role in ("indicator", "definition", "example", "label")}
        texts["indicator"].append(element.get("name", ""))
        texts["label"].append(element.get("label", ""))
        if self.format in LEXONOMY_FORMATS and get_local_name(element) in SENSE_TAGS:
            texts["indicator"].append(extract_own_text(element, self.format))
        equivalents: dict[str, list[str]] = {}
        for child in find_children(element):
            role = get_role(child)
            if role == "equivalent":
                for holder in find_text_elements(child):
                    for text in split_equivalents(extract_own_text(holder, self.format), self.format):
                        equivalents.setdefault(get_language_tag(holder, child), []).append(text)
            elif role in texts:
                texts[role].append(extract_content(child, self.format, entry.headword))
        sense = SourceSense(
            identifier=element.get(XML_ID) or element.get("id", ""),
            indicator=next(filter(None, texts["indicator"]), ""),
            definition="; ".join(filter(None, texts["definition"])),
            label=", ".join(filter(None, texts["label"])),
            equivalents={tag: list(dict.fromkeys(items)) for tag, items in equivalents.items()},
            examples=list(dict.fromkeys(filter(None, texts["example"]))),
        )
        self._senses.append(sense)
        self.sense_elements[id(sense)] = [element]
        return sense


def _has_content(sense: SourceSense) -> bool:
    return bool(sense.indicator or sense.definition or sense.equivalents or sense.examples)


def _flatten(sense: SourceSense) -> list[SourceSense]:
    """Detach the subsenses of `sense`, and return them after it."""
    senses = [sense, *sense.subsenses]
    sense.subsenses = []
    return senses


def _read_expression_kind(element: Element) -> SenseKind:
    labels = [
        element.get("kind"),
        *(
            child.get("tag") or child.get("value") or child.text
            for child in element.iter("{*}partOfSpeech", "{*}trait", "{*}usg")
        ),
    ]
    return "construction" if "construction" in (str(label).lower() for label in labels) else "idiom"
