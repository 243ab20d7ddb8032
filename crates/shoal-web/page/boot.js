// Stands inside the page, since any file of its own could be the one that fails to come.
// A proxy's error, or a Wi-Fi login page, in place of a script or the style makes the page load anew.

addEventListener(
  "error",
  async ({ target }) => {
    // A script that an extension or a proxy has added fails too, since the page's policy blocks it.
    const marks = document.documentElement.dataset;
    if (!(target instanceof Element && target.matches('[data-own], [src^="jatos-"], body')) || marks.incomplete) return;
    marks.incomplete = "true";
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 2_000));
      // Loading anew too soon would leave the browser's own error page, which tries nothing again.
      const reply = await fetch("main.js", { cache: "no-store" }).catch(() => null);
      if (reply?.ok && reply.headers.get("content-type")?.includes("javascript")) return location.reload();
    }
  },
  true,
);
