// Checks the answers on a sheet's page against the rules in each form's data-rules.

// The readings of a typed number. "1,250" has two; text has none.
function parseNumber(text) {
  const plain = text.replace(/[\s']/g, "").replace(/[−–]/g, "-");
  const readings = [plain.replace(",", ".")];
  if (/^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain)) readings.push(plain.replaceAll(",", ""));
  if (/^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+$/.test(plain)) readings.push(plain.replaceAll(".", "").replace(",", "."));
  const isNumber = (reading) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(reading);
  return readings.filter(isNumber).map(Number);
}

// The feedback for the form's answer: "" if it is right, null if it is blank.
function judgeAnswer(form) {
  const { options, intervals, otherwise } = JSON.parse(form.dataset.rules);
  const inputs = [...form.querySelectorAll("input")];
  if (options) {
    if (!inputs.some((input) => input.checked)) return null;
    const wrong = inputs.find((input) => input.checked && options[input.value]);
    if (wrong) return options[wrong.value];
    return inputs.every((input) => input.checked || options[input.value]) ? "" : otherwise;
  }
  if (inputs.every((input) => !input.value.trim())) return null;
  const readings = inputs.map((input) => parseNumber(input.value));
  if (readings.some((found) => !found.length)) return translate("Type one number into each field, without a unit.");
  const [first, second] = readings.find((found) => found.length > 1) ?? [];
  if (first !== undefined) return translate(`The comma is ambiguous here. Type ${first} or ${second}.`);
  const containsAnswer = ({ low, high, is_sorted }) => {
    const values = is_sorted ? readings.flat().sort((a, b) => a - b) : readings.flat();
    return values.every((x, i) => low[i] <= x && x <= high[i]);
  };
  return intervals.find(containsAnswer)?.feedback ?? otherwise;
}

function showVerdict(form) {
  const feedback = judgeAnswer(form);
  const status = feedback === null ? "not yet attempted" : feedback ? "not right yet" : "right";
  form.dataset.status = status;
  const verdict = feedback === null ? translate("not yet attempted") : feedback ? translate("not right yet") : translate("right");
  form.querySelector("output").value = `${translate("Task")} ${form.dataset.id}: ${verdict}. ${feedback ?? ""}`.trim();
}

function showProgress() {
  const count = (selector) => document.querySelectorAll(selector).length;
  const [rightCount, taskCount] = [count(".task[data-status=right]"), count(".task")];
  for (const element of document.querySelectorAll(".progress")) {
    element.textContent = translate(`${rightCount} of the ${taskCount} tasks with fields are right.`);
  }
}

// The inputs of a form, the property that holds their state, and its key in the storage.
function describeState(form) {
  const inputs = [...form.querySelectorAll("input")];
  const property = inputs[0].type === "text" ? "value" : "checked";
  return { inputs, property, key: `${location.pathname} ${form.dataset.id}` };
}

function startTask(form) {
  const { inputs, property, key } = describeState(form);
  form.addEventListener("input", () => {
    delete form.dataset.status; // the verdict was about the previous answer
    form.querySelector("output").value = "";
    showProgress();
    localStorage.setItem(key, JSON.stringify(inputs.map((input) => input[property])));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    showVerdict(form);
    showProgress();
  });
}

function restoreAnswer(form) {
  const { inputs, property, key } = describeState(form);
  const stored = JSON.parse(localStorage.getItem(key));
  if (stored?.length !== inputs.length) return;
  inputs.forEach((input, index) => (input[property] = stored[index]));
  showVerdict(form);
}

// In this order, the forms also work in a browser that refuses the storage.
document.querySelectorAll(".task").forEach(startTask);
document.querySelectorAll(".task").forEach(restoreAnswer);
showProgress();
