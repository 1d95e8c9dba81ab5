"""One model-written dictionary in every format: payer (pay, settle | buy) and débat (debate)."""

import io

import openpyxl

TEI = """<?xml version="1.0" encoding="UTF-8"?>
<?xml-stylesheet href="words.css"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
  <entry xml:id="payer">
    <form><orth>payer</orth><pron>peje</pron></form>
    <!-- checked -->
    <sense n="1">
      <cit type="trans"><quote>pay</quote><quote>settle</quote></cit>
    </sense>
    <sense n="2">
      <cit type="trans"><quote>buy</quote></cit>
    </sense>
  </entry>
  <entry>
    <form><orth>débat</orth><pron>deba</pron></form>
    <sense><cit type="trans"><quote>debate</quote></cit></sense>
  </entry>
</body></text></TEI>
"""
LEX0 = """<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0"><teiHeader><fileDesc>
<titleStmt><title>Words</title></titleStmt>
<publicationStmt><publisher>None</publisher><availability><p/></availability></publicationStmt></fileDesc>
<profileDesc><langUsage><language ident="fr" role="objectLanguage"/></langUsage></profileDesc></teiHeader>
<text><body><entry xml:id="payer" xml:lang="fr" type="mainEntry">
<form type="lemma"><orth>payer</orth><pron>peje</pron></form>
<sense xml:id="p1"><cit type="translationEquivalent" xml:lang="en"><form><orth>pay</orth></form></cit>
<cit type="translationEquivalent" xml:lang="en"><form><orth>settle</orth></form></cit></sense>
<sense xml:id="p2"><cit type="translationEquivalent" xml:lang="en"><form><orth>buy</orth></form></cit></sense>
</entry><entry xml:id="debat" xml:lang="fr" type="mainEntry">
<form type="lemma"><orth>débat</orth></form><sense xml:id="d1">
<cit type="translationEquivalent" xml:lang="en"><form><orth>debate</orth></form></cit></sense></entry>
</body></text></TEI>"""
LIFT = """<lift version="0.13">
<entry id="payer" dateModified="2001-01-01T00:00:00Z">
<lexical-unit><form lang="fr"><text>payer</text></form></lexical-unit>
<pronunciation><form lang="fr-fonipa"><text>peje</text></form></pronunciation>
<sense id="p1" order="0"><gloss lang="en"><text>pay; settle</text></gloss></sense>
<sense id="p2" order="1"><gloss lang="en"><text>buy</text></gloss></sense>
</entry>
<entry id="debat"><lexical-unit><form lang="fr"><text>débat</text></form></lexical-unit>
<sense id="d1"><gloss lang="en"><text>debate</text></gloss></sense></entry>
</lift>"""
DMLEX = """<lexicographicResource xmlns="http://docs.oasis-open.org/lexidma/ns/dmlex-1.0" langCode="fr">
  <entry><headword>payer</headword>
    <pronunciation><transcription><text>peje</text></transcription></pronunciation>
    <sense id="p1"><headwordTranslation><text>pay</text></headwordTranslation>
      <headwordTranslation><text>settle</text></headwordTranslation></sense>
    <sense id="p2"><headwordTranslation><text>buy</text></headwordTranslation></sense>
  </entry>
  <entry><headword>débat</headword>
    <sense id="d1"><headwordTranslation><text>debate</text></headwordTranslation></sense></entry>
  <translationLanguage langCode="en"/>
  <relation type="synonyms"><member ref="p2"/><member ref="d1"/></relation>
</lexicographicResource>"""
LEXONOMY = """<words>
<entry>payer
  <transcription>peje</transcription>
  <sense>
    <translation>pay
      <transcription>peɪ</transcription>
    </translation>
    <translation>settle</translation>
  </sense>
  <sense><translation>buy</translation></sense>
</entry>
<entry>débat<sense><translation>debate</translation></sense></entry>
</words>"""
NVH = """# words
entry: payer
\ttranscription: peje
\tsense:
\t\ttranslation: pay
\t\ttranslation:   settle
\tsense:
\t\ttranslation: buy

entry: débat
\tsense:
\t\ttranslation: debate
""".replace("\n", "\r\n")
CSV = 'French;English;sound\r\npayer;pay, settle;peje\r\n;buy;\r\n"débat";"debate";"deba"\r\n'


def build_workbook():
    workbook = openpyxl.Workbook()
    for row in (["headword", "equivalents", "sound"], ["payer", "pay; settle", "peje"], ["payer", "buy"]):
        workbook.active.append(row)
    workbook.active.append(["débat", "debate", "=LEN(A4)"])
    workbook.active["A1"].font = openpyxl.styles.Font(bold=True)
    workbook.save(output := io.BytesIO())
    return output.getvalue()


DICTIONARIES = {
    "words.tei": TEI.encode(),
    "lex0.xml": LEX0.encode(),
    "words.lift": LIFT.encode(),
    "dmlex.xml": DMLEX.encode(),
    "lexonomy.xml": LEXONOMY.encode(),
    "words.nvh": NVH.encode(),
    "words.csv": CSV.encode(),
    "words.xlsx": build_workbook(),
}
