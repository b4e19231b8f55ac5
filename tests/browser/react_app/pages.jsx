// What the server renders, and the client hydrates.

import { StrictMode } from "react";
import { Card } from "./Card.tsx";
import { Hero } from "./Hero.tsx";

const box = { minHeight: 80 };

const markup = (
  <main>
    <section data-field data-count="100" style={{ ...box, background: "#123" }}>
      <h1 data-body="attract" data-feedback>
        Hello
      </h1>
    </section>
    <section data-field data-count="100" style={box}>
      Text alone
    </section>
    <section data-field data-count="100" style={box} />
    <div style={{ background: "#eed" }}>
      <p data-body="attract" data-feedback>
        In the page's field, on a card
      </p>
    </div>
  </main>
);

const components = (
  <>
    <Hero />
    <Card />
  </>
);

export const pages = {
  markup: <StrictMode>{markup}</StrictMode>,
  components: <StrictMode>{components}</StrictMode>,
};
