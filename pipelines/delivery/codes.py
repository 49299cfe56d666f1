"""What can go wrong with a delivery."""

from indexwhen.pipelines.values.reasons import Code


class Setback(Code):
    """Why a URL still waits. The outbox keeps the words as `error`, and the code as `error_code`."""

    OUTSIDE_KEY_FOLDER = "outside the key file's folder"
    KEY_FILE_UNCHECKED = "The key file {url} could not be checked: {reply}."
    KEY_FILE_UTF16 = "The key file {url} is saved as UTF-16, which engines do not read: save it as UTF-8."
    KEY_FILE_WRONG = "The key file {url} {found}: publish a text file there that holds the key and needs no login."
    RECEIVER_SILENT = "{receiver} gave {reply}"
    RECEIVER_DECLINED = "{receiver} answered {reply!s}"  # For now, or just these URLs.
    RECEIVER_MISSET = "{receiver} answered {reply}"  # A person must mend the address, the key or the access.
    HOOK_SECRET_UNUSABLE = (
        "`on_change_secret` is not base64, as Standard Webhooks ask: make one with `openssl rand -base64 32`"
    )
    GOOGLE_EXTRA_MISSING = "`google_key` needs google-auth: install indexwhen with its `google` extra"
    GOOGLE_KEY_UNUSABLE = "{file} cannot be used ({why}): `google_key` must name a service account's JSON key"
    GOOGLE_LOGIN_FAILED = "Google gave no token for {email} ({why})"
    GOOGLE_NO_PROPERTY = (
        "{email} has full access to no Search Console property that covers {site}: "
        "add it there as a user, under Settings, with full permission"
    )
    GOOGLE_NO_SITEMAP = "no sitemap of {property} is known: submit one in Search Console"


class Notice(Code):
    """The warnings and problems of a delivery."""

    NO_KEY = "There is no key, so changes wait in the outbox ({waiting:,}): `indexwhen init` makes one."
    KEY_LOST = (
        "There is no key, so changes wait in the outbox ({waiting:,}). "
        "Earlier runs had one: set INDEXWHEN_KEY, or name the settings file with --config."
    )
    FORMER_HOST_LACKS_KEY = (
        "{origin} no longer serves the key file, so its former addresses are not sent: {count:,}. "
        "Engines will find their redirects by themselves."
    )
    KEY_FOLDER_TOO_NARROW = (
        "The key file {key_url} covers only its own folder, and not {url}: "
        "move it to the root of the site, and remove the key_location setting."
    )
    KEY_UNVERIFIED = "The endpoint has not yet verified the key ({reply}), which can take an hour or two."
    KEY_REFUSED = (
        "The endpoint refused the key ({reply}), although the key file is right. The URLs stay in the outbox. "
        "If this lasts, publish a new key, or try another engine with --endpoint."
    )
    NOT_AN_ENDPOINT = "{endpoint} answered {reply}, as no IndexNow endpoint would: check the address."
    URLS_REFUSED = "The endpoint refused {url} ({reply}){more}. What is refused stays in the outbox."
    EVERY_URL_REFUSED = "The endpoint refused every URL: check the key, key_location and the site's address."
    DELIVERY_DEFERRED = "Delivery is deferred until {until}: {receiver} gave {reply}."
    DELIVERY_PAUSED = "Delivery waits for a later try: {receiver} asked for a pause."
    DELIVERY_WAITS = "Delivery waits for a later try: {error}."
    OUTBOX_STUCK = "The outbox has been stuck since {since}: {error}. {cure}"
    HOOK_REFUSED = "Changes wait in the outbox, because {error}. {cure}"
    HOOK_UNSET = (
        "Earlier runs had `on_change` and this one has not, so changes wait for it ({waiting:,}). "
        "They are dropped after a week without it."
    )
    GOOGLE_READY = "{email} has full access to {property} in Search Console."
    INSPECTION_FAILED = "Google is not asked about its visits for an hour: {error}."
    GOOGLE_FAILED = "The sitemap waits to be resubmitted to Google: {error}."
