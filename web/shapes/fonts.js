// The page's web fonts as CSS that needs no request, since a picture of an element can make none.

/** @typedef {{ rule: CSSFontFaceRule, base: string }} Source */

const PATIENCE_MS = 3000;
/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/** @param {string} families */
const namesIn = (families) =>
  families.split(",").map((name) => name.replace(/["']/g, "").trim().toLowerCase());

/** @template T @param {string} url @param {(response: Response) => Promise<T>} read @returns {Promise<T>} */
function once(url, read) {
  if (!fetched.has(url)) {
    const request = fetch(url, { cache: "force-cache", signal: AbortSignal.timeout(PATIENCE_MS) });
    fetched.set(
      url,
      request.then((response) => (response.ok ? read(response) : Promise.reject(new Error(url)))),
    );
  }
  return /** @type {Promise<T>} */ (fetched.get(url));
}

/** @param {Blob} blob @returns {Promise<string>} */
export function toDataUrl(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(blob);
  });
}

/** @type {(rules: CSSRuleList, base: string, closed: string[]) => Source[]} */
function sourcesIn(rules, base, closed) {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSFontFaceRule) return [{ rule, base }];
    if (rule instanceof CSSImportRule) return sourcesOf(rule.styleSheet, closed);
    return rule instanceof CSSGroupingRule && !(rule instanceof CSSStyleRule)
      ? sourcesIn(rule.cssRules, base, closed)
      : [];
  });
}

/** @type {(sheet: CSSStyleSheet | null, closed: string[]) => Source[]} `closed` gains those of other origins */
function sourcesOf(sheet, closed) {
  try {
    return sheet ? sourcesIn(sheet.cssRules, sheet.href ?? document.baseURI, closed) : [];
  } catch {
    if (sheet?.href) closed.push(sheet.href);
    return [];
  }
}

/** A font service's sheet cannot be read where it is, but may be fetched. @param {string} url */
async function fetchSources(url) {
  const sheet = await once(url, async (response) =>
    new CSSStyleSheet().replace(await response.text()),
  );
  return sourcesIn(sheet.cssRules, url, []);
}

/** @param {string} range one that is absent, or whole, gives nothing */
const firstOf = (range) => Number.parseInt(/U\+(\w+)/i.exec(range)?.[1] ?? "0", 16);
/** @param {string} weight */
const asNumber = (weight) => (weight || "normal").replace("normal", "400").replace("bold", "700");

/** @type {(source: Source, face: FontFace) => boolean} */
function declares({ rule: { style } }, face) {
  return (
    namesIn(style.getPropertyValue("font-family"))[0] === namesIn(face.family)[0] &&
    asNumber(style.getPropertyValue("font-weight")) === asNumber(face.weight) &&
    (style.getPropertyValue("font-style") || "normal") === face.style &&
    firstOf(style.getPropertyValue("unicode-range")) === firstOf(face.unicodeRange)
  );
}

/** @param {Source} source */
async function inline({ rule, base }) {
  const urls = [...rule.style.getPropertyValue("src").matchAll(/url\("?([^")]+)/g)];
  const url = (urls.find(([, url]) => url.includes("woff")) ?? urls.at(-1))?.[1];
  if (!url || url.startsWith("data:")) return rule.cssText;
  const data = await once(new URL(url, base).href, async (r) => toDataUrl(await r.blob()));
  return rule.cssText.replace(/}\s*$/, `src: url("${data}") }`);
}

/**
 * @param {Iterable<string>} families values of font-family
 * @returns {Promise<{ css: string, isWhole: boolean }>} a font that a script has made has no CSS
 */
export async function embedFonts(families) {
  const names = [...families].flatMap(namesIn);
  const faces = [...document.fonts].filter(
    ({ family, status }) => status === "loaded" && names.includes(namesIn(family)[0]),
  );
  /** @type {string[]} */
  const closed = [];
  const sheets = faces.length ? [...document.styleSheets, ...document.adoptedStyleSheets] : [];
  const sources = sheets.flatMap((sheet) => sourcesOf(sheet, closed));
  if (faces.some((face) => !sources.some((source) => declares(source, face)))) {
    const more = await Promise.all(closed.map((url) => fetchSources(url).catch(() => [])));
    sources.push(...more.flat());
  }
  const rules = await Promise.all(
    faces.map((face) => {
      const source = sources.findLast((each) => declares(each, face));
      return source ? inline(source).catch(() => "") : "";
    }),
  );
  return { css: rules.join("\n"), isWhole: rules.every(Boolean) };
}
