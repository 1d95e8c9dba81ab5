from contextlib import suppress
from itertools import count
from typing import NamedTuple

import pytest
import tiny_corpus
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sensift.errors import ConflictError, NotFoundError
from sensift.review import senses, verdicts
from sensift.review.actions import undo_action
from sensift.review.disputes import settle_dispute
from sensift.review.entry import open_entry
from sensift.review.verdicts import VerdictTarget
from sensift.store.corpora import open_corpus
from sensift.store.versions import publish_corpus

MEMBERS = [(0, [1]), (1, [1]), (3, [2])]
POSITIONS = VerdictTarget(MEMBERS).positions
RANKS = {"supercluster": 0, "cluster": 1, "use": 2}


@pytest.fixture
def create_entry(store):
    publish_corpus(store, "tiny", tiny_corpus.make_corpus(), ["fr"])
    corpus = open_corpus(store, "tiny")
    counter = count()
    return lambda: open_entry(corpus, "fr", f"payer{next(counter)}")


@pytest.fixture
def entry(create_entry):
    return create_entry()


def assign_sense(entry, author, indices, scope, sense):
    return verdicts.assign_sense(
        entry, VerdictTarget([MEMBERS[index] for index in indices], scope), sense, author=author
    )


def settle_use(entry, author, index, sense):
    return settle_dispute(entry, [POSITIONS[index]], sense, entry.corpus.stamp, author)


def get_sense_numbers(entry):
    return [(sense := entry.get_verdict(position).sense) and sense.number for position in POSITIONS]


def get_disputes(entry):
    return {
        POSITIONS.index(position): {author: sense.number for author, sense in opinions.items()}
        for position, opinions in entry.disagreements.items()
    }


def test_undo_keeps_sense_that_later_actions_use(entry):
    assign_sense(entry, "a", [0], "use", "1")
    assign_sense(entry, "b", [1, 2], "cluster", "1")
    senses.edit_sense(entry, "1", {"gloss": "give money"}, author="b")
    entry = undo_action(entry, "a")
    assert get_sense_numbers(entry) == [None, "1", "1"]
    assert [sense.gloss for sense in entry.senses] == ["give money"]
    assert entry.actions[-1].summary == "Undone: Gave row 1 sense 1; kept sense 1, which later changes use"

    entry = undo_action(entry, "a", entry.actions[-1].key)
    assert (get_sense_numbers(entry), entry.actions[-1].summary) == (["1"] * 3, "Redone: Gave row 1 sense 1")
    for author in "abb":
        entry = undo_action(entry, author)
    assert entry.senses == []


def test_undo_keeps_parent_of_used_subsense_and_drops_unused_senses(entry):
    senses.add_senses(entry, [{"name": "x"}, {"name": "y", "subsenses": [{"name": "z"}, {"name": "w"}]}], "a")
    assign_sense(entry, "b", [0], "use", "2a")
    entry = undo_action(entry, "a")
    assert [(sense.number, sense.name) for sense in entry.senses] == [("1", "y"), ("1a", "z")]
    assert get_sense_numbers(entry) == ["1a", None, None]


def test_undo_keeps_merge_target(entry):
    senses.add_senses(entry, [{"name": "x"}], "a")
    assign_sense(entry, "b", [0], "use", "2")
    senses.merge_senses(entry, "2", "1", "b")
    assert undo_action(entry, "a").get_verdict(POSITIONS[0]).sense.name == "x"


def test_redo_of_removal_is_refused_after_sense_was_used_again(entry):
    senses.add_senses(entry, [{"name": "x"}], "a")
    senses.remove_sense(entry, "1", "a")
    undo_key = undo_action(entry, "a").actions[-1].key
    assign_sense(entry, "b", [0], "use", "1")
    with pytest.raises(ConflictError, match="later changes use sense 1"):
        undo_action(entry, "a", undo_key)


def test_undo_without_effect_is_refused(entry):
    assign_sense(entry, "a", [0], "use", "1")
    redo_key = undo_action(entry, "a", undo_action(entry, "a").actions[-1].key).actions[-1].key
    undo_action(entry, "a")
    with pytest.raises(ConflictError, match="undone already"):
        undo_action(entry, "a", redo_key)


@pytest.mark.parametrize(("sense", "expected"), [("1", {}), ("2", {0: {"a": "1", "b": "2"}})])
def test_opinion_on_use_outranks_later_opinion_on_cluster(entry, sense, expected):
    assign_sense(entry, "a", [0], "use", "1")
    assign_sense(entry, "a", [0, 1], "cluster", "2")
    assert get_disputes(assign_sense(entry, "b", [0], "use", sense)) == expected


def test_only_verdict_on_use_reopens_settled_use(entry):
    assign_sense(entry, "a", [0], "use", "1")
    settle_use(assign_sense(entry, "b", [0], "use", "2"), "c", 0, "1")
    assert get_disputes(assign_sense(entry, "b", [0, 1], "cluster", "2")) == {}
    assert get_disputes(assign_sense(entry, "b", [0], "use", "2")) == {0: {"b": "2", "c": "1"}}


def test_verdict_with_removed_sense_has_no_precedence(entry):
    senses.add_senses(entry, [{"name": name} for name in "xyz"])
    assign_sense(entry, "a", [0], "use", "3")
    settle_use(assign_sense(entry, "b", [0], "use", "2"), "a", 0, "3")
    entry = senses.remove_sense(entry, "3")
    assert entry.count_overridden("sense", POSITIONS, "cluster") == 0
    assign_sense(entry, "a", [0, 1], "cluster", "1")
    assert get_disputes(assign_sense(entry, "b", [0], "cluster", "2")) == {0: {"a": "1", "b": "2"}}


class Step(NamedTuple):
    operation: str
    author: str
    indices: list[int]
    scope: str
    sense: str | None


def generate_steps(operations, sense_choices):
    step = st.builds(
        Step,
        st.sampled_from(operations),
        st.sampled_from("abc"),
        st.lists(st.integers(0, 2), min_size=1, unique=True),
        st.sampled_from(list(RANKS)),
        st.sampled_from(sense_choices),
    )
    return st.lists(step, min_size=6, max_size=14)


def compute_sense(steps):
    """The reference rule for one use: the highest scope, then the latest, of the verdicts not cleared."""
    candidates = [
        (RANKS[step.scope], time, step.sense)
        for time, step in enumerate(steps)
        if not any(later.sense is None and RANKS[later.scope] >= RANKS[step.scope] for later in steps[time:])
    ]
    return max(candidates)[2] if candidates else None


def compute_opinions(steps):
    if settlement_times := [time for time, step in enumerate(steps) if step.operation == "settle"]:
        steps = steps[settlement_times[-1] :]
        if all(step.sense for step in steps if step.scope == "use"):
            steps = [step for step in steps if step.scope == "use"]
    opinions = {author: compute_sense([step for step in steps if step.author == author]) for author in "abc"}
    return {author: sense for author, sense in opinions.items() if sense}


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(generate_steps(["assign", "assign", "assign", "settle", "undo"], ["1", "2", "3", None]))
def test_senses_and_disputes_match_reference_rule(create_entry, steps):
    entry = senses.add_senses(create_entry(), [{"name": name} for name in "xyz"], "setup")
    log = []
    for step in steps:
        own_times = [time for time, earlier in enumerate(log) if earlier.author == step.author]
        if step.operation == "assign":
            entry = assign_sense(entry, *step[1:])
            log.append(step)
        elif step.operation == "settle" and step.sense and get_disputes(entry):
            index = min(get_disputes(entry))
            entry = settle_use(entry, step.author, index, step.sense)
            log.append(step._replace(indices=[index], scope="use"))
        elif step.operation == "undo" and own_times:
            entry = undo_action(entry, step.author)
            del log[own_times[-1]]
        logs_by_use = [
            [logged_step for logged_step in log if index in logged_step.indices] for index in range(3)
        ]
        assert get_sense_numbers(entry) == list(map(compute_sense, logs_by_use))
        assert get_disputes(entry) == {
            index: opinions
            for index, opinions in enumerate(map(compute_opinions, logs_by_use))
            if len(set(opinions.values())) > 1
        }


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(generate_steps(["assign", "assign", "gloss", "undo"], ["new", "1", "2"]))
def test_senses_are_exactly_those_of_actions_not_undone(create_entry, steps):
    entry = create_entry()
    log = []  # the author and the sense key of each action that is not undone
    for time, step in enumerate(steps):
        with suppress(NotFoundError):  # no such sense, or nothing to undo
            if step.operation == "undo":
                entry = undo_action(entry, step.author)
                del log[max(index for index, (author, _) in enumerate(log) if author == step.author)]
            elif step.operation == "gloss":
                entry = senses.edit_sense(entry, step.sense, {"gloss": str(time)}, author=step.author)
                log.append((step.author, senses.find_sense(entry, step.sense).key))
            else:
                entry = assign_sense(entry, *step[1:])
                sense = entry.senses[-1] if step.sense == "new" else senses.find_sense(entry, step.sense)
                log.append((step.author, sense.key))
        assert {sense.key for sense in entry.senses} == {key for _, key in log}
