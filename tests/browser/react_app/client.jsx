import * as named from "pyfield";
import { Field } from "pyfield/react";
import { StrictMode, useEffect } from "react";
import { flushSync } from "react-dom";
import { createRoot, hydrateRoot } from "react-dom/client";
import { Backdrop } from "./Backdrop.tsx";
import { pages } from "./pages.jsx";

named.configure({ base: "/pyfield/" });
const root = createRoot(document.getElementById("live"));
const render = (element) => flushSync(() => root.render(<StrictMode>{element}</StrictMode>));

function Page({ name, done }) {
  useEffect(() => done(), [done]);
  return pages[name];
}

Object.assign(window, {
  named,
  ready: [],
  errors: [],
  hydrate: (name) =>
    new Promise((done) => {
      hydrateRoot(document.getElementById("served"), <Page name={name} done={done} />);
    }),
  showBackdrop: () =>
    render(
      <>
        <Backdrop>Hello</Backdrop>
        <Field id="field" count={200}>
          Hello
        </Field>
      </>,
    ),
  showField: (props) =>
    render(
      props && (
        <Field
          id="field"
          onReady={(field) => ready.push(field)}
          onError={(error) => errors.push(error.message)}
          {...props}
        >
          <h2 data-body="attract">Hello</h2>
        </Field>
      ),
    ),
});
