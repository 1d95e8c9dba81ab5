"""Matching language tags to the codes of OPUS, which spells one language in several ways."""

from collections.abc import Iterable, Sequence

from sensift.corpus.languages import (
    get_base_language,
    get_script,
    is_same_language,
    parse_language,
    parse_language_code,
    strip_default_region,
)

# Codes that are not BCP 47, or that mean another language there.
TAGS_BY_IRREGULAR_CODE = {
    "jap": "ja", "jp": "ja", "no_nb": "nb", "scc": "sr", "scr": "hr", "zh_yue": "yue", "zh_zh": "zh",
    "zhs": "zh-CN", "zht": "zh-TW",
}  # fmt: skip


def parse_opus_language(text: str) -> str:
    """Return the tag for a code of OPUS, or for any other code or name of a language."""
    return TAGS_BY_IRREGULAR_CODE.get(text.strip()) or parse_language(text)


def match_opus_codes(tags: Sequence[str], opus_codes: Iterable[str]) -> dict[str, dict[str, bool]]:
    """Return, for each of `tags`, the codes that mean it, and whether each does so exactly.

    A code that is exact for one of `tags` is not offered for another: `pt_br` is not `pt` beside `pt-BR`.
    """
    tags_by_code = {
        code: strip_default_region(tag)
        for code in opus_codes
        if (tag := TAGS_BY_IRREGULAR_CODE.get(code) or parse_language_code(code))
    }
    return {
        tag: {
            code: code_tag == tag
            for code, code_tag in tags_by_code.items()
            if code_tag == tag or (code_tag not in tags and _is_variant(code_tag, tag))
        }
        for tag in tags
    }


def _is_variant(code_tag: str, tag: str) -> bool:
    """Return whether `code_tag` is `tag` in other words, or a regional form of `tag` in the same script."""
    if get_base_language(code_tag) != get_base_language(tag) or "-" not in code_tag:
        return False
    return is_same_language(code_tag, tag) if "-" in tag else get_script(code_tag) == get_script(tag)
