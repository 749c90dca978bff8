// A service worker that keeps the app's files, so that it opens whatever the network or server does.
// assemble.sh fills in both lines. A browser that sees a new VERSION fetches all files, or none.
const VERSION = "pyfluency-@VERSION@";
const FILES = "./ @FILES@".split(" ");

addEventListener("install", (event) => event.waitUntil((async () => {
  await (await caches.open(VERSION)).addAll(FILES.map((file) => new Request(file, { cache: "reload" })));
  await skipWaiting();
})()));

addEventListener("activate", (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) if (name.startsWith("pyfluency") && name !== VERSION) await caches.delete(name);
})()));

addEventListener("fetch", (event) => event.respondWith(
  caches.match(event.request, { cacheName: VERSION, ignoreSearch: true }).then((kept) => kept ?? fetch(event.request)),
));
