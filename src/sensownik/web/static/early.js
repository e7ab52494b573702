// A form that is sent before the modules have loaded waits for them. The server takes no plain form.
{
  const hold = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    addEventListener("DOMContentLoaded", () => event.target.requestSubmit(event.submitter));
  };
  document.addEventListener("submit", hold);
  addEventListener("DOMContentLoaded", () => document.removeEventListener("submit", hold));
}
