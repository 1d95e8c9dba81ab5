"""Per language, the words that are never part of an expression, and how reflexive verbs are cited.

The lists are model-written. For any other language, every word with the role `GRAMMATICAL` is excluded.
"""

from typing import NamedTuple


class FunctionWords(NamedTuple):
    # Lemmas or lower-case forms: auxiliaries, negation, personal and relative pronouns, subordinators,
    # degree adverbs and small numerals.
    excluded: str
    reflexives: str = ""  # lower-case forms
    reflexive_reach: tuple[int, int] = (0, 0)  # tokens before and after the headword
    # Object pronoun to the subject pronoun that makes it reflexive.
    reflexive_subjects: tuple[tuple[str, str], ...] = ()
    # (regular expression, replacement): the first that matches turns a citation form into its reflexive.
    reflexive_citation: tuple[tuple[str, str], ...] = ()
    # Forms that are lemmatised as articles, but directly after a noun contain the genitive preposition.
    genitive_articles: str = ""


FUNCTION_WORDS = {
    "da": FunctionWords(
        "være have blive skulle kunne ville måtte burde ikke aldrig jeg du han hun vi de man mig dig os "
        "sig det der som at hvis meget mere mest også to tre",
        "sig",
        (0, 3),
        reflexive_citation=((r"^(\S+)", r"\1 sig"),),
    ),
    "de": FunctionWords(
        "sein haben werden können müssen sollen wollen dürfen mögen möchte möchten nicht nie niemals kein "
        "ich du er sie es wir ihr man mich dich uns euch sich mir ihm ihnen dass daß ob wenn weil was sehr "
        "mehr auch noch nur zwei drei",
        "sich",
        (6, 3),
        (("mich", "ich"), ("dich", "du"), ("uns", "wir")),
        ((r"^", "sich "),),
    ),
    "en": FunctionWords(
        "be have do will would shall should can cannot could may might must not n't never i you he she it "
        "we they me him us them that which who whether if very more most too also two three",
        "myself yourself himself herself itself oneself ourselves yourselves themselves",
        (0, 1),
        reflexive_citation=((r"^(\S+)", r"\1 oneself"),),
    ),
    "es": FunctionWords(
        "ser haber estar poder deber querer no nunca jamás yo tú él ella nosotros ellos ellas usted se me "
        "te nos que si muy más menos también dos tres",
        "se me te nos",
        (3, 0),
        reflexive_citation=((r"^(\S+[aeií]r)\b", r"\1se"),),
    ),
    "fr": FunctionWords(
        "être avoir devoir pouvoir vouloir aller falloir ne non pas plus jamais je tu il elle on nous "
        "vous ils elles moi me te se soi lui qui que dont où ce cela ça si très trop assez moins aussi "
        "également guère deux trois",
        "se s' s’ me m' m’ te",
        (3, 0),
        (("nous", "nous"), ("vous", "vous")),
        ((r"^(?=[aeiouyhâéèêîô])", "s'"), (r"^", "se ")),
        "des",
    ),
    "it": FunctionWords(
        "essere avere potere dovere volere stare non mai io tu lui lei noi voi essi si mi ti ci vi che cui "
        "se molto più meno troppo anche due tre",
        "si mi ti ci",
        (3, 0),
        reflexive_citation=((r"^(\S+?r)r?e\b", r"\1si"),),
    ),
    "nl": FunctionWords(
        "zijn hebben worden zullen kunnen moeten willen mogen niet nooit geen ik jij je u hij zij ze wij we "
        "men mij me ons zich dat die of als zeer heel meer ook twee drie",
        "zich",
        (6, 3),
        (("me", "ik"), ("mij", "ik"), ("ons", "wij"), ("ons", "we")),
        ((r"^", "zich "),),
    ),
    "pt": FunctionWords(
        "ser estar haver poder dever querer não nunca jamais eu tu ele ela nós eles elas você se me te que "
        "muito mais menos também dois três",
        "se me te",
        (2, 1),
        reflexive_citation=((r"^(\S+[aeiô]r)\b", r"\1-se"),),
    ),
    "sv": FunctionWords(
        "vara ha bli skola ska skall kunna vilja måste böra inte aldrig jag du han hon vi ni de man mig dig "
        "oss sig det som att mycket mer mest också två tre",
        "sig",
        (0, 3),
        reflexive_citation=((r"^(\S+)", r"\1 sig"),),
    ),
}
