
// Showing the view that the address names.

const cohortView = document.getElementById("cohort"), personView = document.getElementById("person");
let cohortScroll = 0;

function route() {
  const asked = address(), named = asked.get("person"), only = data.people.length === 1;
  const person = named ? data.people.find(({ key }) => key === named) : only && data.people[0];
  const visit = person && person.visits.find(({ key }) => key === asked.get("visit"));
  const gone = named && !person ? "participant" : asked.has("visit") && !visit && "visit";
  if (!cohortView.hidden) cohortScroll = scrollY;
  cohortView.hidden = Boolean(person) || only;
  refill(document.getElementById("gone"), gone && warning(`The address names a ${gone} that this report does not have.`,
    only && !person && link(placeOf(), {}, "Open its own participant.")));
  refill(personView, person && personPage(person, visit ?? person.visits.at(-1), asked.get("task")));
  if (!cohortView.hidden && !cohortView.firstChild) refill(cohortView, cohortPage());
  const title = person ? `participant ${person.id}` : data.tasks.filter((task) => !task.isTotal).map((task) => task.label).join(", ");
  document.querySelector("h1").textContent = `Verbal fluency: ${title}`;
  scrollTo(0, person ? 0 : cohortScroll);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
