// node build.js FRAMEWORK: prints the server's HTML and the script that hydrates it, as JSON.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { compile } from "svelte/compiler";

const VUE = `import { createSSRApp } from "vue";
  const app = createSSRApp({ data: () => ({ rows: ["One", "Two"] }), template: \`<main>
    <section style="background: #123; min-height: 200px">
      <h1 data-body="attract">Hello</h1><input id="typed">
    </section>
    <ul data-field data-count="50"><li v-for="row in rows">{{ row }}</li></ul>
    <div data-field data-count="50">{{ rows.length }} rows</div>
    <button id="more" @click="rows.push('More')">More</button>
  </main>\` });`;
const REACT = `import { useState } from "react";
  function App() {
    const [rows, setRows] = useState(["One", "Two"]);
    return <main>
      <section style={{ background: "#123", minHeight: 200 }}>
        <h1 data-body="attract">Hello</h1><input id="typed" />
      </section>
      <ul data-field data-count="50">{rows.map((row) => <li key={row}>{row}</li>)}</ul>
      <div data-field data-count="50">{rows.length} rows</div>
      <button id="more" onClick={() => setRows([...rows, "More"])}>More</button>
    </main>;
  }`;
const SVELTE = 'import App from "./App.svelte";';
const SOURCES = {
  svelte: [
    `${SVELTE} import { render } from "svelte/server"; done(render(App).body)`,
    `${SVELTE} import { hydrate } from "svelte"; hydrate(App, { target: served })`,
  ],
  vue: [
    `${VUE} import { renderToString } from "vue/server-renderer"; renderToString(app).then(done)`,
    `${VUE} app.mount(served)`,
  ],
  react: [
    `${REACT} import { renderToString } from "react-dom/server"; done(renderToString(<App />))`,
    `${REACT} import { hydrateRoot } from "react-dom/client"; hydrateRoot(served, <App />)`,
  ],
};

async function bundle(contents, generate) {
  const setup = (plugin) =>
    plugin.onLoad({ filter: /\.svelte$/ }, ({ path }) => ({
      contents: compile(readFileSync(path, "utf8"), { generate }).js.code,
    }));
  const forClient = { alias: { vue: "vue/dist/vue.esm-browser.js" }, conditions: ["development"] };
  const { outputFiles } = await build({
    stdin: { contents, loader: "jsx", resolveDir: import.meta.dirname },
    ...(generate === "client" ? forClient : { platform: "node" }),
    plugins: [{ name: "svelte", setup }],
    jsx: "automatic",
    bundle: true,
    write: false,
  });
  return outputFiles[0].text;
}

const [server, client] = SOURCES[process.argv[2]];
const render = new Function("require", "done", await bundle(server, "server"));
const html = await new Promise((done) => render(createRequire(import.meta.url), done));
console.log(JSON.stringify([html, await bundle(client, "client")]));
