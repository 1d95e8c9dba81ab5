"""Accepting and dismissing findings. A decision also applies to the same finding of a later audit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sensift.dictionary.attachment import load_dictionary
from sensift.dictionary.audit.findings import Finding
from sensift.dictionary.audit.job import AuditState, load_positions
from sensift.dictionary.audit.lines import locate_uses
from sensift.dictionary.source_senses import link_senses, make_adoption_changes
from sensift.errors import ConflictError, InputError
from sensift.review.actions import PendingAction, quote_text, record_action, undo_action, validate_text
from sensift.review.entry import Entry, open_entry
from sensift.review.idempotency import derive_action_key, use_action_key
from sensift.review.senses import make_new_sense_changes
from sensift.review.verdicts import MAX_USES_PER_VERDICT, VerdictTarget, make_sense_assignment
from sensift.store.corpora import StoredCorpus
from sensift.store.dictionaries import delete_audit_decision, read_audit_decisions, save_audit_decision

FindingStatus = Literal["open", "accepted", "dismissed"]

MAX_EQUIVALENT_LENGTH = 200
MAX_EQUIVALENTS = 20  # per language


@dataclass(frozen=True)
class Decision:
    finding: Finding  # as it was when the user decided
    status: FindingStatus
    action_key: str  # of the action that accepted it


def find_decisions(corpus: StoredCorpus, language: str, findings: Sequence[Finding]) -> dict[str, Decision]:
    """Return the decision on each of `findings` that has one, by key. An undone acceptance is none."""
    by_headword = defaultdict(list)
    for record in read_audit_decisions(corpus.store, corpus.name).values():
        if record["language"] == language:
            decision = Decision(
                Finding.from_record(record["finding"]), record["status"], record["action_key"]
            )
            by_headword[decision.finding.headword].append(decision)

    def is_effective(decision: Decision) -> bool:
        if decision.status != "accepted":
            return True
        return decision.action_key not in open_entry(corpus, language, decision.finding.headword).undone_keys

    return {
        finding.key: decision
        for finding in findings
        for decision in by_headword.get(finding.headword, ())
        if finding.is_same_as(decision.finding) and is_effective(decision)
    }


def decide_finding(
    corpus: StoredCorpus,
    state: AuditState,
    finding: Finding,
    status: FindingStatus,
    equivalents: Mapping[str, Sequence[str]] | None = None,
    author: str | None = None,
) -> None:
    """Give `finding` the `status`. "open" undoes a decision. `equivalents` replace the proposed ones."""
    entry = open_entry(corpus, state.language, finding.headword)
    previous = find_decisions(corpus, state.language, [finding]).get(finding.key)
    if previous and status == "open":
        if previous.status == "accepted":
            undo_action(entry, author, previous.action_key)
        delete_audit_decision(corpus.store, corpus.name, previous.finding.key)
    elif previous and status != previous.status:
        raise ConflictError(f"This finding is {previous.status} already. Undo that first.")
    elif not previous and status != "open":
        action_key = ""
        if status == "accepted":
            if equivalents is not None:
                finding = replace(finding, equivalents=_validate_equivalents(equivalents, state))
            # Concurrent requests derive one key, and so record one action.
            action_key = derive_action_key(finding.key, entry.revision)
            with use_action_key(action_key):
                _accept_finding(entry, state, finding, author)
        record = {
            "language": state.language,
            "finding": finding.to_record(),
            "status": status,
            "action_key": action_key,
        }
        save_audit_decision(corpus.store, corpus.name, finding.key, record)


def _validate_equivalents(
    equivalents: Mapping[str, Sequence[str]], state: AuditState
) -> dict[str, list[str]]:
    valid_equivalents = {}
    for tag, texts in equivalents.items():
        if tag not in state.target_languages:
            raise InputError(f"The dictionary has no equivalents in {quote_text(tag)}.")
        if len(texts) > MAX_EQUIVALENTS:
            raise InputError(f"A finding takes at most {MAX_EQUIVALENTS} equivalents in one language.")
        stripped_texts = [validate_text(text, "equivalent", MAX_EQUIVALENT_LENGTH) for text in texts]
        if any(stripped_texts):
            valid_equivalents[tag] = list(dict.fromkeys(filter(None, stripped_texts)))
    return valid_equivalents


def _accept_finding(entry: Entry, state: AuditState, finding: Finding, author: str | None) -> None:
    """Record one action that adopts the dictionary's senses of the headword and applies `finding`."""
    corpus = entry.corpus
    dictionary = load_dictionary(corpus)
    equivalents = ", ".join(text for texts in finding.equivalents.values() for text in texts)
    if finding.sense_key:
        if finding.kind == "missing-equivalent" and not equivalents:
            raise InputError("Type an equivalent to add, or dismiss the finding.")
        addition = None
    else:
        fields = {f"equivalents:{tag}": texts for tag, texts in finding.equivalents.items()}
        name = finding.subject or equivalents
        kind = "idiom" if finding.subject else "sense"
        key, changes = make_new_sense_changes(entry, {"name": name, "kind": kind, **fields})
        # The uses of a word without an entry may have several senses, so only those displayed are assigned.
        is_group = finding.kind == "missing-sense"
        positions = load_positions(corpus, state, finding) if is_group else finding.best_positions
        members = locate_uses(corpus, state.language, finding.headword, positions[:MAX_USES_PER_VERDICT])
        addition = make_sense_assignment(entry, VerdictTarget(members, "supercluster"), key)
        addition.summary = f"Added the sense {quote_text(name)} from the audit"
        addition.changes[:0] = changes

    def build_action(entry: Entry) -> PendingAction:
        adoption_changes = make_adoption_changes(entry, dictionary)
        if addition:
            return replace(addition, changes=adoption_changes + addition.changes)
        keys = {sense.key: sense.key for sense in entry.senses}
        keys |= {change["sense"]: change["sense"] for change in adoption_changes}
        keys |= {source.key: key for key, source in link_senses(entry, dictionary).items()}
        if finding.sense_key not in keys:
            raise ConflictError("The sense has been merged or removed since the audit. Dismiss the finding.")
        key = keys[finding.sense_key]
        values: dict[str, Any] = {"exists": False}
        summary = f"Removed the sense {quote_text(finding.subject)}, which the audit did not find"
        if finding.kind == "missing-equivalent":
            listed = {f"equivalents:{tag}": texts for tag, texts in entry.get_chosen_equivalents(key).items()}
            listed |= {
                change["field"]: change["value"] for change in adoption_changes if change["sense"] == key
            }
            values = {
                f"equivalents:{tag}": list(dict.fromkeys([*listed.get(f"equivalents:{tag}", ()), *texts]))
                for tag, texts in finding.equivalents.items()
            }
            summary = f"Added the equivalent {quote_text(equivalents)} from the audit"
        changes = [{"sense": key, "field": name, "value": value} for name, value in values.items()]
        return PendingAction(summary, adoption_changes + changes)

    record_action(entry, author, build_action)
