"""A page gets the same verdict whichever pages a run is asked for, and whatever was excused before."""

import pytest

from tests.evidence.runs import amid
from tests.sites import document, links, post, prose

WARNING = "<p>Do not use this glaze for food or drink.</p>"


def site(count, make):
    return {f"/p{n}": make(n) for n in range(count)}


def promoted(words):
    return lambda n: post(
        n, after=f"<aside class='k'><h3>News</h3><p>Come and see our {words} fair on the green.</p></aside>"
    )


@pytest.mark.parametrize("count", [2, 30, 260])
@pytest.mark.parametrize("edit", [WARNING, "<p>Tel: 020 7946 0999</p>", "<div class='widget'>Room 12</div>"])
def test_an_edit_amid_the_text_counts_however_many_pages_share_it(judged, count, edit):
    judged.run(site(count, lambda n: amid(n, "")))
    pages = site(count, lambda n: amid(n, edit))
    assert sorted(judged.run(pages, only=["/p1"]) + judged.run()) == sorted(pages)


@pytest.mark.parametrize("notice", [WARNING, "<div class='k'>Recalled for a fire risk</div>"])
def test_a_notice_beside_the_text_of_one_folder(judged, notice):
    judged.run(site(60, post))
    pages = site(60, lambda n: post(n, byline=notice * (n < 12)))
    assert sorted(judged.run(pages, only=["/p3"]) + judged.run()) == sorted(list(pages)[:12])
    assert judged.run(site(60, post)) == sorted(list(pages)[:12])


def test_a_template_edit_is_excused_a_part_at_a_time(judged):
    judged.run(site(420, promoted("spring")))
    pages = site(420, promoted("autumn"))
    assert judged.run(pages, only=["/p7"]) == []
    for start in range(0, 420, 60):
        judged.looks = 0
        assert judged.run(only=list(pages)[start : start + 60]) == []
        assert judged.looks <= 61  # With the look for a soft 404.


def test_a_named_page_calls_few_witnesses_unless_they_changed_too(judged):
    judged.run(site(100, promoted("spring")))
    judged.pages["/p7"] = judged.pages["/p7"].replace("spring", "private")
    judged.looks = 0
    assert (judged.run(only=["/p7"]), judged.looks <= 25) == (["/p7"], True)


def test_a_new_neighbour_is_known_to_a_named_run(judged):
    def publish(count):
        return site(
            count,
            lambda n: post(n, after=f"<div class='w'>{links(*[k for k in (n - 1, n + 1) if 0 <= k < count])}</div>"),
        )

    judged.run(publish(8))
    assert (judged.run(publish(9), only=["/p7"]), judged.run()) == ([], ["/p8"])


def test_a_page_that_was_added_between_two_edits_of_a_box(judged):
    judged.run(site(20, promoted("spring")))
    assert judged.run(site(21, promoted("summer")), only=["/p20"]) == ["/p20"]
    assert judged.run(site(21, promoted("autumn"))) == []


def test_a_new_field_excuses_no_later_notice_in_its_place(judged):
    def publish(field, notice=""):
        return site(30, lambda n: post(n, byline=f"<div class='m'><p>{field.format(n + 2) if n else notice}</p></div>"))

    judged.run(publish(""))
    assert (judged.run(publish("{} min read")), judged.run(publish("{} min read", "Retracted"))) == ([], ["/p0"])


def test_pages_that_are_edited_one_by_one_are_no_template(judged):
    def publish(done):
        return site(20, lambda n: post(n, after=f"<div class='k'>Taught by {'Bo' if n < done else 'Ann'}</div>"))

    assert [judged.run(publish(done)) for done in range(7)] == [[], *([f"/p{n}"] for n in range(6))]


def test_a_picture_counts_when_only_its_hash_is_new(judged):
    def publish(salts):
        return site(12, lambda n: amid(n, f"<img alt='' src='/assets/shot{n}-{salts.get(n, salts[0]) * 8}{n:x}a.png'>"))

    judged.run(publish({0: "1"}))
    assert (judged.run(publish({0: "2"})), judged.run(publish({0: "2", 5: "3"}))) == ([], ["/p5"])


def test_a_new_language_is_one_cause_and_hides_no_edit(judged):
    def publish(language, words, price, dearer=None):
        def product(n):
            offer = f"<p>{price.format(10 + n + 50 * (n == dearer))}</p><p>{words[0]}</p><button>{words[1]}</button>"
            page = document(
                f"Item {n}", f"<main><div><h1>Item {n}</h1>{offer}</div><h2>{words[2]}</h2>{prose(n)}</main>"
            )
            return page.replace("<html", f"<html lang={language}")

        return judged.run(site(20, product))

    publish("en", ["In stock", "Add to basket", "Description"], "€{}.50")
    assert publish("fi", ["Varastossa", "Lisää koriin", "Kuvaus"], "{},50 €", dearer=4) == ["/p4"]
    assert [each["code"] for each in judged.summary.site_wide] == ["language"]


@pytest.mark.parametrize(("year", "sent"), [(2024, 0), (2091, 20)])
def test_times_that_all_shift_are_a_new_zone_unless_they_are_to_come(judged, year, sent):
    for shift in (0, 2):
        found = judged.run(site(20, lambda n, s=shift: post(n, byline=f"<div>{n + 1} May {year}, {n + s}:17</div>")))
    assert len(found) == sent


def test_a_tool_link_inside_headings_is_no_edit(judged):
    tool = "<h2>Uses<span> [<a href='/w?title={}&action=edit'>{}</a>]</span></h2>"
    for label in ("edit", "edit source"):
        sent = judged.run(site(10, lambda n, label=label: amid(n, tool.format(n, label))))
    assert sent == []


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("<p>Max 12 visitors</p>", "<p>Max 18 visitors</p>"),
        ("<ul><li>Built 1998</li></ul>", "<ul><li>Built 1989</li></ul>"),
        ("<p>每天最多允许访问 20 次</p>", "<p>每天最多允许访问 50 次</p>"),
        ("<p>3 sizes available</p>", "<p>5 sizes available</p>"),
        ("<p class='availability'>Ships in 2 days</p>", "<p class='availability'>Ships in 30 days</p>"),
        ("<p>It was granted on 03/04/2024 by us.</p>", "<p>It was granted on 04/03/2024 by us.</p>"),
        ("<p>Our line opens at 9:00 EST on weekdays.</p>", "<p>Our line opens at 9:00 PST on weekdays.</p>"),
        ("<pre>write(0x08000000, data)</pre>", "<pre>write(0x08004000, data)</pre>"),
        ("<p><a href='/old.pdf'>Print the pattern</a></p>", "<p><a href='/new.pdf'>Print the pattern</a></p>"),
        ("<p><a href='//f.example/?form=may'>Book</a></p>", "<p><a href='//f.example/?form=june'>Book</a></p>"),
        ("<nav><a href='/a'>Safety sheet</a></nav>", "<nav><a href='/b'>Recall notice</a></nav>"),
    ],
)
def test_what_only_looks_like_noise_counts_amid_the_text(judged, was, now):
    judged.run(site(24, lambda n: amid(n, was)))
    assert judged.run(site(24, lambda n: amid(n, now if n < 4 else was))) == ["/p0", "/p1", "/p2", "/p3"]


@pytest.mark.parametrize(
    "line",
    [
        "<p>Zins: 2,{} Prozent</p>",
        "<p>Faiz oranı: %2,{}</p>",
        "<table><tr><th>APR</th><td>4{}</td></tr></table>",
        "<p>12{}万円</p>",
        "<p>Kelas berikutnya: 1{} Maret</p>",
        "<p>Next train 1{}:47</p>",
    ],
)
def test_money_and_dates_to_come_never_become_a_habit(judged, line):
    judged.run(site(8, lambda n: amid(n, line.format(1))))
    for move in range(2, 6):
        assert len(judged.run(site(8, lambda n, move=move: amid(n, line.format(move))))) == 8


def test_a_habit_covers_only_the_figure_that_has_it(judged):
    def listed(day, rooms=2):
        return site(8, lambda n: amid(n, f"<div>{rooms if n == 1 else 2} bedrooms · {100 + n + day} Klicks</div>"))

    for day in range(4):
        judged.run(listed(day))
    assert judged.run(listed(4, rooms=3)) == ["/p1"]


@pytest.mark.parametrize("line", ["<p>Sale ends in 1{} days</p>", "<p>آخرین بروزرسانی: 1404/10/1{}</p>"])
def test_a_countdown_or_a_stamp_in_another_calendar_does(judged, line):
    for day in range(4):
        sent = judged.run(site(8, lambda n, day=day: amid(n, line.format(day))))
    assert sent == []
