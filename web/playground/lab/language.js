// uPlot hands navigator.language to Intl as it loads, and Intl throws at a system locale like "C".

try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
