import { readFileSync, readdirSync } from "node:fs";

// The licences of the bundled packages ask that their notices travel with them.
export function notices(inputs) {
  const folders = inputs.flatMap(
    (input) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .map((folder) => {
      const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      return `${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
    })
    .join("\n\n");
}
