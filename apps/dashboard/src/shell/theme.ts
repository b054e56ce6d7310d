import { remembered, watched } from "./watched.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const chosen = remembered("localStorage", "evenkeel.theme");
const systemTheme = () => (system.matches ? "dark" : "light");

export const theme = watched("light");

/** Choosing the system's theme goes back to following it. */
export function switchTheme(): void {
  const other = theme.get() === "dark" ? "light" : "dark";
  chosen.set(other === systemTheme() ? "" : other);
}

function apply(): void {
  const name = chosen.get() || systemTheme();
  document.documentElement.dataset.theme = name;
  theme.set(name);
}

apply();
chosen.watch(apply);
system.addEventListener("change", apply);
