"""On a phone the parts stack, so whatever a tap changes has to come into view."""

from playwright.sync_api import expect


def is_clear_of_the_transport(visitor, selector):
    visitor.page.wait_for_function(
        """(selector) => {
          const [own, bar] = [selector, ".transport"].map(
            (name) => document.querySelector(`.player ${name}`).getBoundingClientRect());
          return own.height > 0 && own.top > 0 && own.bottom <= bar.top;
        }""",
        arg=selector,
    )


def test_marks_hints_and_steps_come_into_view_and_the_menu_closes(visit):
    student = visit("practice?preset=exercise-1-1", size=(390, 844))
    student.type("Your answer", "-0.31")
    is_clear_of_the_transport(student, ".feedback:not(.earlier)")
    student.click("Hint")
    is_clear_of_the_transport(student, ".idea")
    student.page.get_by_test_id("stExpandSidebarButton").click()
    student.page.get_by_role("link", name="Digits").click()
    expect(student.player).to_have_attribute("data-page", "digits")
    expect(student.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    student.press("ArrowRight", 3)
    is_clear_of_the_transport(student, ".sentence")
    is_clear_of_the_transport(student, ".layer.active")
