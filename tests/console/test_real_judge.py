"""A real small model's words on the item page. It is no good as a judge, so nothing depends on its being right."""

from benchmarks import small_llm
from tests.console.conftest import browsing
from tests.support.needs import need
from tests.support.review import Console, console

SOURCE = "The ferry leaves from pier four. Bicycles go free."
# Left to itself, a model this small goes on quoting until its tokens run out.
ONE_SHORT_RULING = r"""
root ::= "{\"items\": [{\"number\": 1, \"quotes\": [{\"source\": 1, \"quote\": " text "}], \"note\": " text rest
rest ::= ", \"verdict\": \"" ("supported" | "contradicted") "\"}]}"
text ::= "\"" [A-Za-z] [A-Za-z ,]{8,60} "."? "\""
"""


def test_a_real_models_reasoning_and_quotation_reach_the_item_page(site, browser):
    need(small_llm.weights_file(small_llm.SMALLEST).exists(), "needs `python -m benchmarks.small_llm`")
    with small_llm.serving(model=small_llm.SMALLEST) as served, browsing(browser) as context:
        judge = {
            "model": small_llm.SMALLEST,
            "api_base": served,
            "context_tokens": small_llm.CONTEXT,
            "timeout": 200,
            "response_format": "text",
            "params": {"extra_body": {"grammar": ONE_SHORT_RULING}},
        }
        chains = {"all": {"stages": ["grounded"], "budget": {"seconds": 200}}}
        # With every verdict sampled, it becomes an item whatever the model decides.
        with console(
            site, "verify", judges={"small": judge}, chains=chains, review={"review_sample": 1}
        ) as url:
            site.send({"sources": [SOURCE], "output": "The ferry leaves from pier four."})
            [verdict] = site.read("verdicts", 1, seconds=200)
            Console(url).pending(1)
            page = context.new_page()
            page.goto(f"{url}/items/{verdict['id']}")

            [claim] = verdict["stages"][0]["details"]["claims"]
            rulings = page.locator(".rulings")
            assert rulings.locator(".why").text_content() == claim["note"] != ""
            assert rulings.locator("q").text_content() == claim["quote"] != ""
            if claim["source"]:
                marked = page.locator(".sources mark.quoted").inner_text()
                assert marked.lower().split() == claim["quote"].lower().strip(". ").replace(",", " ").split()
            else:
                assert "Not in the source" in rulings.inner_text()
