"""Splitting an article by part of speech."""

from dataclasses import replace

from sensift.dictionary.article import Article, ArticleSense


def split_homographs(article: Article) -> list[Article]:
    """Return an article for each part of speech that `article` has senses or subentries of, in their order.

    The first keeps the identifier of `article`, and its uses without a sense.
    """
    tags = dict.fromkeys(sense.part_of_speech for sense in (*article.senses, *article.subentries))
    return [
        replace(
            article,
            part_of_speech=tag,
            homograph_key=tag if index else "",
            senses=[sense for sense in article.senses if sense.part_of_speech == tag],
            subentries=[sense for sense in article.subentries if sense.part_of_speech == tag],
            unsorted=ArticleSense(article.unsorted.sense) if index else article.unsorted,
        )
        for index, tag in enumerate(tags)
    ] or [article]
