"""One post or product in several themes, and the odd places where themes put a page's own text."""

from tests.sites import document, sentence

MONTHS = ["January", "February", "March", "April", "May", "June"]


def title(n):
    return sentence(f"title {n}", 4).rstrip(".")


def link(n):
    return f"<a href='/p{n}'>{title(n)}</a>"


def _items(*numbers):
    return "".join(f"<li>{link(n)}</li>" for n in numbers)


def classic(n, text):
    return document(
        f"{title(n)} – Harbour Notes",
        f"<div id='page'><header id='masthead'><p>Harbour Notes</p><nav><ul>{_items(0, 1)}</ul></nav></header>"
        f"<main id='main'><article class='post-{n} post'><header class='entry-header'><h1>{title(n)}</h1>"
        f"<div class='entry-meta'>Posted on <time>{MONTHS[n % 6]} {n % 27 + 1}, 2021</time> by Desk {n % 3}</div></header>"
        f"<div class='entry-content'>{text}</div><footer>Posted in <a href='/c/{n % 4}'>Topic {n % 4}</a></footer>"
        "</article><div id='comments'><h3>Leave a Reply</h3><form><p>Your email address will not be published.</p>"
        "<label>Comment</label><textarea></textarea><input type='submit' value='Post Comment'></form></div></main>"
        f"<aside><h2>Recent Posts</h2><ul>{_items(2, 3, 4)}</ul></aside><footer>Proudly made by hand</footer></div>",
    )


def magazine(n, text):
    return document(
        f"{title(n)} | Harbour Notes",
        f"<div class='top'><a href='/'>Harbour Notes</a> <a href='/join'>Subscribe</a></div><main class='canvas'>"
        f"<div class='crumbs'><a href='/'>Home</a> › <a href='/c/{n % 4}'>Topic {n % 4}</a> › {title(n)}</div>"
        f"<h1 class='headline'>{title(n)}</h1><section class='byline'><img src='/desk{n % 3}.png' alt=''>"
        f"<h4>Desk {n % 3}</h4><span>{n % 27 + 1} {MONTHS[n % 6][:3]} 2021</span> • <span>{n % 5 + 1} min read</span>"
        f"</section><section class='body'>{text}</section><div class='share'><a href='https://s.example/?u=/p{n}'>Share</a>"
        f"</div><section class='more'><h2>Read next</h2><ul>{_items((n + 1) % 12, (n + 2) % 12)}</ul></section></main>",
    )


def plain(n, text):
    return document(
        f"Harbour Notes: {title(n)}",
        f"<div class='w-nav'><ul>{_items(0, 1, 5)}</ul></div><div class='section'><div class='container'>"
        f"<h2 class='heading-3'>{title(n)}</h2><div class='text-block-2'>2021-0{n % 6 + 1}-{n % 27 + 1:02}</div>"
        f"<div class='w-richtext'>{text}</div><div class='text-block-7'>Filed under Topic {n % 4}</div></div></div>"
        "<div class='section-2'><div>Letters from a small port, sent on most Sundays.</div></div>",
    )


def tabular(n, text):
    return document(
        title(n),
        f"<table><tr><td class='left'><b>Harbour Notes</b><ul>{_items(0, 1, 2)}</ul></td><td class='body'>"
        f"<h1>{title(n)}</h1><small>Desk {n % 3}, {n % 27 + 1}/{n % 6 + 1}/21</small>{text}<hr>"
        f"<p>No comments yet. <a href='/p{n}#reply'>Write the first</a></p></td></tr></table><center>Best with tea</center>",
    )


THEMES = [classic, magazine, plain, tabular]

# HEAD and TEXT stand for a page's heading and its text.
PLACES = {
    "after an empty main": "<main></main><section>HEAD TEXT</section>",
    "after a main of white space": "HEAD<div role='main'>&nbsp;</div><div>TEXT</div>",
    "before main": "<div class='lead'>HEAD TEXT</div><main><p>Ask at the desk.</p></main>",
    "after a main with text": "<main>HEAD<p>OWN</p></main><section class='faq'>TEXT</section>",
    "in a main in capitals": "<MAIN>HEAD TEXT</MAIN>",
    "after a main closed early": "<div><main>HEAD<p>OWN</p></div></main><div>TEXT</div>",
    "in a second main": "<main hidden></main><main>HEAD TEXT</main>",
    "in an aside beside main": "<main>HEAD<p>OWN</p></main><aside>TEXT</aside>",
    "in a sidebar in main": "<main>HEAD<p>OWN</p><aside class='sidebar'><a href='#top'>Top</a>TEXT</aside></main>",
    "in a complementary role": "HEAD<div role='complementary'>TEXT</div>",
    "in the page's header": "<header><nav><a href='/'>Home</a></nav>TEXT</header><main>HEAD<p>OWN</p></main>",
    "in a banner role": "<div role='banner'>HEAD TEXT</div><main><p>OWN</p></main>",
    "in an article's footer": "<article>HEAD<p>OWN</p><footer class='notes'>TEXT</footer></article>",
    "in the page's footer": "<main>HEAD<p>OWN</p></main><footer><a href='/'>Home</a>TEXT</footer>",
    "in an unclosed nav": "<nav><a href='/'>Home</a><div>HEAD TEXT</div>",
    "in an unclosed header": "<header><a href='/'>Home</a><div>HEAD TEXT</div>",
    "in a form round the page": "<form id='aspnetForm' role='search'>HEAD TEXT</form>",
    "on a hidden slide": "<main>HEAD<ul class='glide'><li>OWN</li><li hidden>TEXT</li></ul></main>",
    "on an inert slide": "<main>HEAD<div><div>OWN</div><div aria-hidden='true' inert>TEXT</div></div></main>",
    "in a dialog": "<main>HEAD<p>OWN</p><button>Details</button><dialog>TEXT</dialog></main>",
    "in a modal": "<main>HEAD<p>OWN</p></main><div class='modal' role='dialog' style='display:none'>TEXT</div>",
    "in a closed shadow root": "<main>HEAD<x-card><template shadowrootmode='closed'>TEXT</template></x-card></main>",
    "in nested shadow roots": "<x-app><template shadowrootmode=open>HEAD<x-b><template shadowrootmode=open>TEXT"
    "</template></x-b></template></x-app>",
    "behind a loading screen": "<div id='wait'>Loading</div><div id='app' style='display: none'>TEXT</div>",
    "behind a read-more": "<main>HEAD<p>OWN</p><div x-show='open' style='display:none'>TEXT</div></main>",
    "after an unclosed noscript picture": "<noscript><img src='/px.gif'></noscript></noscript>HEAD TEXT",
    "after the end of the document": "HEAD<p>OWN</p></body></html><div>TEXT</div>",
    "after a self-closed drawing": "<svg><title/><style/></svg><main>HEAD TEXT</main>",
    "after a comment that names main": "<!-- <main> --><div>HEAD TEXT</div><!-- </main> -->",
    "misplaced in a table": "<main>HEAD<table>TEXT<tr><td>OWN</table></main>",
}
