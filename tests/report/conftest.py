import pytest


@pytest.fixture
def show(browser, tmp_path):
    """Opens or reloads a report, and fails the test if it asks for anything or meets an error."""
    page, report, trouble = browser.new_page(), tmp_path / "report.html", []
    page.on("request", lambda r: r.url.startswith(report.as_uri()) or trouble.append(r.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))

    def show(scorer, data, **options):
        scorer.report(data, report, **options)
        page.reload() if page.url.startswith(report.as_uri()) else page.goto(report.as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def rows(page, within):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    head, *body = page.eval_on_selector_all(f"{within} tr", cells)
    return [dict(zip(head, row)) for row in body]


def visit(page, name):
    page.locator("#lists").get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_selector("#person .list")
