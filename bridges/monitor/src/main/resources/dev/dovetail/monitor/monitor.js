'use strict';
const sources = new Map();

// Keeps what the reader has opened and scrolled.
function replace(part, next) {
  const open = [...part.querySelectorAll('details')].map(details => details.open);
  const scrolled = [...part.querySelectorAll('.scroll, pre')].map(box => [box.scrollLeft, box.scrollTop]);
  part.replaceChildren(...next.childNodes);
  part.querySelectorAll('details').forEach((details, i) => { details.open = open[i] ?? details.open; });
  part.querySelectorAll('.scroll, pre').forEach((box, i) => box.scrollTo(...(scrolled[i] ?? [0, 0])));
}

async function refresh() {
  const url = new URL(location);
  url.searchParams.set('have', document.querySelector('[data-analysis]')?.dataset.analysis ?? '0');
  try {
    const reply = await fetch(url, {signal: AbortSignal.timeout(10000)});
    const page = new DOMParser().parseFromString(await reply.text(), 'text/html');
    for (const next of page.querySelectorAll('[data-part]')) {
      const part = document.querySelector(`[data-part="${next.dataset.part}"]`);
      if (sources.get(part) !== next.innerHTML) {
        sources.set(part, next.innerHTML);
        replace(part, next);
      }
    }
    document.getElementById('offline').hidden = reply.ok;
  } catch (unreachable) {
    document.getElementById('offline').hidden = false;
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 1000);
