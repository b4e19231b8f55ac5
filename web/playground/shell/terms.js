/** The text is British and the attributes are American, so a search takes either. @param {string} text */
export const searchTerm = (text) =>
  text
    .toLowerCase()
    .replace(/(?<=col|neighb|behavi)our/g, "or")
    .replaceAll("centre", "center")
    .replaceAll("licence", "license")
    .replaceAll("grey", "gray");
