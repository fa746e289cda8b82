// On a phone the pages are in a drawer, which Streamlit leaves lying over the page that was chosen.

const part = (name) => `[data-testid="stSidebar${name}"]`;

document.addEventListener("click", ({ target }) => {
  if (target.closest?.(part("NavLink")))
    document.querySelector(`${part("CollapseButton")} button`)?.click();
});
