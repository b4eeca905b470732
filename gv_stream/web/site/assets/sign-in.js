// Fetches a provider's own segment table. The key travels in a header, and is stored nowhere.
const form = document.getElementById("sign-in");
const [key, week, outcome] = ["key", "week", "outcome"].map((id) => document.getElementById(id));

async function download() {
  const secret = key.value.trim();
  if (!/^gv1_[\w-]{43}$/.test(secret)) return "That is not a whole key. A key starts with gv1_.";
  const query = `format=csv&season=${form.dataset.season}${week.value && `&week=${week.value}`}`;
  const response = await fetch(`${form.dataset.source}?${query}`, {
    headers: { Authorization: `Bearer ${secret}` },
    cache: "no-store",
  });
  if (!response.ok) {
    const [{ place, cause, mend }] = (await response.json()).problems;
    return `Not downloaded. ${place}: ${cause}. Mend: ${mend}.`;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = `segments-${week.value || "provisional"}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
  return `Downloaded ${link.download}.`;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  outcome.textContent = "Working out your table…";
  outcome.textContent = await download().catch(() => "The arena did not answer. Try again.");
});
