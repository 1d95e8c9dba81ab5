// Submits the upload form as soon as files are dropped or chosen.
const form = document.querySelector("form.upload");
const dropInput = form.querySelector(".drop input");

function submitForm() {
  form.classList.add("busy");
  form.requestSubmit();
}

// Returns the files in or under a dropped entry, named by their paths: a directory's name may give the language.
async function listFiles(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await listFiles(child)));
  }
}

form.addEventListener("change", submitForm);
// A file input takes a dropped directory for a file, which the browser then fails to send.
dropInput.addEventListener("drop", async (event) => {
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return;
  event.preventDefault();
  const message = form.querySelector(".drop-error");
  try {
    const transfer = new DataTransfer();
    for (const file of (await Promise.all(entries.map(listFiles))).flat()) transfer.items.add(file);
    if (!transfer.files.length) throw new Error("it is empty");
    dropInput.files = transfer.files;
    submitForm();
  } catch (error) {
    message.textContent = `The directory cannot be read: ${error.message}`;
    message.hidden = false;
  }
});
// Back navigation restores the selected files, which would be uploaded again with the next ones.
addEventListener("pageshow", () => {
  form.classList.remove("busy");
  form.reset();
});
