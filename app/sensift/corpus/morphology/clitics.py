"""Segmentation of elisions, clitics and contractions."""

import re
from itertools import product

from sensift.corpus.rows import AnnotatedToken
from sensift.corpus.spelling import APOSTROPHES, HYPHENS, strip_diacritics


def _parse_lemma_table(entries: str) -> dict[str, str]:
    """Read `form,form=lemma` entries."""
    pairs = (entry.split("=") for entry in entries.split())
    return {form: lemma for forms, lemma in pairs for form in forms.split(",")}


# Elided proclitics and their lemmas.
ELIDED_FORMS = {
    "fr": _parse_lemma_table(
        "l'=le d'=de j'=je m'=moi t'=toi s'=se n'=ne c',ç'=ce qu'=que jusqu'=jusque lorsqu'=lorsque "
        "puisqu'=puisque quoiqu'=quoique"
    ),
    "it": _parse_lemma_table(
        "l',gl'=il d'=di un'=uno c'=ci s'=si m'=mi t'=ti v'=vi n'=ne ch'=che quest'=questo quell'=quello "
        "com'=come dov'=dove cos'=cosa anch'=anche senz'=senza tutt'=tutto nessun'=nessuno alcun'=alcuno "
        "quand'=quando quant'=quanto ciascun'=ciascuno mezz'=mezzo buon'=buono bell'=bello sant'=santo "
        "all'=a dell'=di dall'=da nell'=in sull'=su coll'=con"
    ),
    "ca": _parse_lemma_table("l'=el d'=de m'=em t'=et s'=es n'=en"),
    "oc": _parse_lemma_table("l'=lo d'=de m'=me t'=te s'=se n'=ne qu'=que"),
}

# Enclitics and their lemmas. An empty lemma defaults to the enclitic without its hyphen.
ENCLITICS = {
    "fr": _parse_lemma_table(
        "-je,-tu,-il,-elle,-on,-nous,-vous,-ils,-elles,-moi,-toi,-lui,-leur,-le,-la,-les,-en,-y,-ce,-ci,-là= "
        "-t-il,-t-elle,-t-on="
    ),
    "pt": _parse_lemma_table(
        "-me,-te,-se,-lhe,-lhes,-nos,-vos= -o,-a,-os,-as,-lo,-la,-los,-las,-no,-na,-nas=o "
        "-á,-ás,-ão,-ei,-emos,-ia,-iam,-íamos=haver"  # the future's ending follows the pronoun: pagar-lhe-á
    ),
    "ca": _parse_lemma_table(
        "-me,'m=em -te,'t=et -se,'s=es -lo,-la,-los,-les,'l,'ls=el -ne,'n=en 'ns,-nos=ens "
        "-li,-hi,-ho,-vos,-us="
    ),
    "de": _parse_lemma_table("'s=es"),
    "en": _parse_lemma_table("'s='s n't=not 're,'m=be 've=have 'll=will 'd=would"),
}

# An infinitive, gerund or participle with pronouns written onto it: darle, llevándose, farlo, tenutosi.
ATTACHED_PRONOUN_PATTERNS = {
    "es": re.compile("(.*(?:[aeiáéí]r|ndo))(?:[mts]e|n?os|l[aeo]s?){1,2}"),
    "it": re.compile("(.*(?:[aeiou]r|ndo)|.{3,}[aiu]t[aeio](?=si$))(?:[mtscv][ie]|l[aeio]|ne|glie?){1,2}"),
}

# Lemmas of hosts whose spelling changes before an enclitic.
CLITIC_HOST_LEMMAS = {"en": _parse_lemma_table("ca=can wo=will sha=shall ai=be")}
# Portuguese drops the r of an infinitive before -lo: pagá-lo, fazê-lo, parti-lo, pô-lo.
PORTUGUESE_INFINITIVE_ENDINGS = {"á": "ar", "ê": "er", "i": "ir", "í": "ir", "ô": "or"}

# After these, English 's is a verb. Elsewhere it is nearly always the possessive.
ENGLISH_COPULA_SUBJECTS = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how"}

# Common words that the dictionary lacks, and whose parts would be counted as uses of other words.
INDIVISIBLE_FORMS = {"rendez-vous", "garde-à-vous", "peut-être", "c'est-à-dire", "vis-à-vis", "porte-parole"}


def _build_contractions(prepositions: str, endings: str, article: str) -> dict[str, str]:
    pairs = product(_parse_lemma_table(prepositions).items(), endings.split(","))
    return {stem + ending: f"{lemma}+{article}" for (stem, lemma), ending in pairs}


CONTRACTIONS = {
    "fr": _parse_lemma_table(
        "au,aux=à+le du=de+le auquel,auxquels,auxquelles=à+lequel duquel,desquels,desquelles=de+lequel"
    ),
    "it": _build_contractions("a=a de=di da=da ne=in su=su", "l,llo,lla,ll',i,gli,lle", "il")
    | _parse_lemma_table("col,coi=con+il"),
    "es": _parse_lemma_table("al=a+el del=de+el"),
    "ca": _build_contractions("a=a de=de pe=per", "l,ls", "el"),
    "pt": _build_contractions("d=de pel=por", "o,a,os,as", "o")
    | _parse_lemma_table("ao,aos,à,às=a+o no,na,nas=em+o num,numa=em+um dum,duma=de+um")
    | _build_contractions("d=de n=em", "este,esta,estes,estas", "este")
    | _build_contractions("d=de n=em", "esse,essa,esses,essas", "esse"),
    "de": _parse_lemma_table(
        "am,ans=an+der im,ins=in+der zum,zur=zu+der vom=von+der beim=bei+der aufs=auf+der fürs=für+der "
        "ums=um+der durchs=durch+der"
    ),
    "el": _build_contractions("σ=σε", "το,τον,τη,την,τα,τους,τις", "ο"),
    "en": _parse_lemma_table("cannot=can+not"),
}


FORM_NORMALIZATION_TABLE = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | {"İ": "i"}
)


def normalize_form(form: str) -> str:
    """Lowercase `form` and normalise its apostrophes and hyphens, preserving its length."""
    return form.translate(FORM_NORMALIZATION_TABLE).lower()


def split_clitics(form: str, language: str) -> list[AnnotatedToken]:
    """Split `form` at its clitics. Tokens get a lemma only where the dictionary cannot supply it."""
    key = normalize_form(form)
    if key in INDIVISIBLE_FORMS:
        return [AnnotatedToken(form, key)]
    elision_end = key.find("'") + 1
    # Italian may elide any word: dev'essere, trent'anni.
    if (lemma := ELIDED_FORMS.get(language, {}).get(key[:elision_end], "")) or (
        language == "it" and 2 < elision_end < len(key)
    ):
        rest = split_clitics(form[elision_end:], language) if form[elision_end:] else []
        return [AnnotatedToken(form[:elision_end], lemma), *rest]
    enclitics = ENCLITICS.get(language, {})
    words: list[AnnotatedToken] = []
    while clitic := max(filter(key[1:].endswith, enclitics), key=len, default=""):
        words.append(AnnotatedToken(form[-len(clitic) :], enclitics[clitic] or clitic.rpartition("-")[2]))
        form = form[: -len(clitic)]
        key = key[: -len(clitic)]
    lemma = CLITIC_HOST_LEMMAS.get(language, {}).get(key, "") if words else ""
    if language == "pt" and words and words[-1].lemma == "o" and key[-1] in PORTUGUESE_INFINITIVE_ENDINGS:
        infinitive = key[:-1] + PORTUGUESE_INFINITIVE_ENDINGS[key[-1]]
        lemma = infinitive if normalize_form(words[-1].form).startswith("-l") else ""
    if language == "en" and words and words[-1].lemma == "'s" and key in ENGLISH_COPULA_SUBJECTS:
        words[-1] = AnnotatedToken(words[-1].form, "be")
    return [AnnotatedToken(form, lemma), *reversed(words)]


def list_pronoun_hosts(form: str, language: str) -> list[str]:
    """Return the possible spellings of the verb in `form` without its attached pronouns."""
    if not (
        language in ATTACHED_PRONOUN_PATTERNS
        and (match := ATTACHED_PRONOUN_PATTERNS[language].fullmatch(form))
    ):
        return []
    host = match[1]
    return (
        [host + "e", host + "re"] if language == "it" and host[-1] == "r" else [host, strip_diacritics(host)]
    )


def expand_contraction(word: AnnotatedToken, language: str) -> list[AnnotatedToken]:
    """Expand a contraction into two tokens, the second with an empty form; otherwise return `[word]`."""
    if language in CONTRACTIONS and (lemmas := CONTRACTIONS[language].get(normalize_form(word.form))):
        first, second = lemmas.split("+")
        return [AnnotatedToken(word.form, first), AnnotatedToken("", second)]
    return [word]
