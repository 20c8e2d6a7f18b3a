// The light and dark themes.
import { effect, signal } from "@preact/signals";

const dark = matchMedia("(prefers-color-scheme: dark)");

export const theme = signal(localStorage.getItem("theme") ?? (dark.matches ? "dark" : "light"));

effect(() => void (document.documentElement.dataset.theme = theme.value));

export function toggleTheme() {
  theme.value = theme.value === "dark" ? "light" : "dark";
  localStorage.setItem("theme", theme.value);
}
