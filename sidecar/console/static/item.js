// A finding deep in a long text should not have to be hunted for.
for (const text of document.querySelectorAll(".text")) {
  const mark = text.querySelector("mark");
  if (mark && mark.offsetTop > text.clientHeight - 40) text.scrollTop = mark.offsetTop - 60;
}
