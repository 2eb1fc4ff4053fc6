import pytest

from extraction.text.languages import detect_language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The bakery opens at dawn, and the ovens stay hot until noon."),
        ("en", "Sourdough"),
        ("en", "Brass hinges. Oak panels. Slate roofs."),
        ("en", "Kubernetes autoscaling via Prometheus metrics"),
        ("en", "De novo genome assembly in E. coli"),
        ("en", "Neoadjuvant pembrolizumab, carboplatin, paclitaxel: immunohistochemistry"),
        ("en", "The painter Diego de la Vega lived in Los Angeles and El Paso."),
        ("fr", "La boulangerie ouvre à l'aube et les fours restent chauds."),
        ("fr", "Traitement automatique des langues"),
        ("de", "Die Bäckerei öffnet im Morgengrauen, und die Öfen bleiben heiß."),
        ("es", "La panadería abre al amanecer y los hornos siguen calientes."),
        ("pt", "A padaria abre de madrugada e os fornos ficam quentes até ao meio-dia."),
        ("it", "Il panificio apre all'alba e i forni restano caldi fino a mezzogiorno."),
        ("nl", "De bakkerij gaat vroeg open en de ovens blijven heet tot de middag."),
        ("pl", "Piekarnia otwiera się o świcie, a piece są gorące do południa."),
        ("sv", "Bageriet öppnar i gryningen och ugnarna är varma till lunch."),
        ("id", "Toko roti itu buka saat fajar dan oven tetap panas sampai siang hari."),
        ("ru", "Пекарня открывается на рассвете, и печи не остывают до полудня."),
        ("ja", "パン屋は夜明けに開きます。"),
        (
            "zh",
            "本课程介绍 Python 和 machine learning ，并讲解如何用 deep learning 解决问题。",
        ),
    ],
)
def test_the_language_is_named(language, text):
    assert detect_language(text) == language


def test_a_paper_takes_the_language_of_its_body():
    abstract = "We study how the ovens of a bakery keep their heat. " * 5
    body = "Nous étudions la manière dont les fours gardent leur chaleur pendant la nuit. " * 100
    assert detect_language(abstract + body) == "fr"
