import { renderToString } from "react-dom/server";
import { pages } from "./pages.jsx";

console.log(renderToString(pages[process.argv[2]]));
