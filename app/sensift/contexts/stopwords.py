"""Stop word lists and function word detection."""

import numpy as np

from sensift.contexts.passages import TokenisedPassages

STOP_WORD_LISTS = {
    "en": """a about above after again against all along already also although always am among an and another
    any anyone anything are around as at back be became because become been before being below between both
    but by can cannot could did do does doing done down during each either else enough even ever every few
    for from further get go had has have having he her here hers herself him himself his how however i if in
    into is it its itself just least less many may me might more most much must my myself neither never next
    no nor not nothing now of off often on once one only onto or other others our ours out over own per
    perhaps rather same see several shall she should since so some someone something still such than that the
    their them themselves then there therefore these they this those though three through thus to together
    too toward towards two under until up upon us very via was we well were what when where whether which
    while who whom whose why will with within without would yet you your yours
    s t d m ll re ve n don didn doesn isn wasn""",
    "fr": """à a ai ainsi alors après au aussi autre autres aux avait avant avec avez avoir avons bien c ça
    car ce cela celle celui ces cet cette ceux chez comme d dans de depuis des donc dont du elle elles en
    encore entre est et étaient était été être eux fait il ils j je l la le les leur leurs lui m ma mais me
    même mes moi mon n ne ni non nos notre nous on ont ou où par pas peu peut plus pour qu quand que qui s sa
    sans se sera ses si soit sommes son sont sous suis sur ta te toi ton tous tout toute toutes très tu un
    une vers vos votre vous y""",
    "de": """aber alle allen als also am an auch auf aus bei beim bin bis da damit dann das dass daß dem den
    denn der des die dies diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines er
    es für gegen habe haben hat hatte hier ich ihm ihn ihnen ihr ihre ihren ihrer im in ist kann kein keine
    können man mehr mein mich mir mit muss nach nicht noch nun nur ob oder ohne schon sehr sein seine seinen
    seiner sich sie sind so soll über um und uns unsere unter vom von vor war waren was weil wenn wer werden
    wie wir wird wo wurde wurden zu zum zur zwischen""",
    "es": """a al algo ante antes aquí así aunque cada como con contra cuando de del desde donde dos el él
    ella ellas ellos en entre era es esa ese eso esta está están estas este esto estos fue ha había han hasta
    hay he hemos la las le les lo los más me mi muy ni no nos nosotros nuestra nuestro o otra otro otros para
    pero por porque puede que qué quien se sea ser si sí sido sin sino sobre son su sus también te tiene todo
    todos tu un una uno unos y ya yo""",
    "it": """a abbiamo ad agli ai al all alla alle anche ancora che chi ci ciò come con così cui da dai dal
    dalla degli dei del dell della delle dello di dopo e è ed era essere fra gli ha hanno ho i il in io l la
    le lei lo loro lui ma mi mio molto ne nei nel nell nella nelle noi non nostro o ogni per perché più poi
    può quale quando quella quello questa queste questi questo se senza si sia sono stata stato su sua sue
    sui sul sulla suo suoi ti tra tu tutti tutto un una uno vi voi""",
    "pt": """a à ainda ao aos as às até com como da das de depois do dos e é ela elas ele eles em entre era
    essa esse esta está estão este eu foi foram há isso isto já lhe mais mas me mesmo meu minha muito na não
    nas nem no nos nós nossa nosso num numa o onde os ou para pela pelas pelo pelos pode por porque qual
    quando que quem são se sem ser seu seus sobre sua suas também te tem têm ter todo todos um uma você""",
    "nl": """aan al alle als ben bij daar dan dat de deze die dit door dus een en er geen haar had heb hebben
    heeft hem hen het hier hij hoe hun ik in is je kan kunnen maar me meer men met mij mijn moet moeten na
    naar niet nog nu of om omdat onder ons onze ook op over te tegen toch toen tot u uit uw van veel voor
    waar want waren was wat we wel werd wie wij worden wordt zal ze zich zij zijn zo zonder zou""",
}
MIN_DISTINCT_STOP_WORDS = 3  # different words; *sea* and *son* do not make a text Spanish
MIN_COVERAGE = 0.12  # of a text's words; a list covers over 0.25 of running text in its own language
FUNCTION_WORD_MIN_SHARE = 0.005  # without a matching list, short words above this share are function words
MIN_TOKEN_COUNT = 500  # frequencies in shorter texts are unreliable


def detect_function_words(passages: TokenisedPassages) -> np.ndarray:
    """Return a mask over `passages.words`, from the list with the highest coverage or else by frequency."""
    words = passages.words
    counts = passages.counts
    token_count = counts[passages.is_word].sum()
    english_mask, *other_masks = (
        np.fromiter(map(set(text.split()).__contains__, words), bool) for text in STOP_WORD_LISTS.values()
    )
    best_mask = max(
        [english_mask, *(mask for mask in other_masks if mask.sum() >= MIN_DISTINCT_STOP_WORDS)],
        key=counts.dot,
    )
    if counts.dot(best_mask) >= MIN_COVERAGE * token_count:
        return best_mask
    is_short = np.array([len(word.encode()) <= (4 if word.isascii() else 6) for word in words], bool)
    is_frequent = counts > max(FUNCTION_WORD_MIN_SHARE * token_count, len(passages) / 4)
    return np.asarray(english_mask | (is_short & is_frequent & (token_count >= MIN_TOKEN_COUNT)))
