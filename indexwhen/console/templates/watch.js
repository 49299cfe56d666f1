// Follows a check or a run without reloading, so that what is being typed stays. The buttons change only at the end.
async function look() {
  const progress = document.getElementById("progress");
  try {
    const reply = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    const next = fresh.getElementById("progress");
    if (next) progress.textContent = next.textContent;
    else if (reply.redirected) progress.textContent = "Your login has ended. Reload to see the result.";
    else if (document.querySelector("main :focus")) progress.textContent = "It has finished. Reload to see the result.";
    else document.querySelector("main").replaceWith(fresh.querySelector("main"));
    if (!next) return;
  } catch {
    progress.textContent = "The server does not answer. This page keeps trying.";
  }
  setTimeout(look, 1000);
}
setTimeout(look, 1000);
