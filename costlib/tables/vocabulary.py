"""What a column's name says of it, in English and Portuguese."""

import re
import unicodedata


def words_of(name: str) -> list[str]:
    """`PassengerId` gives passenger and id, and `Preço (R$)` gives preco."""
    bare = re.sub(r"(?<=\S)\s*[(\[].*[)\]]", "", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", bare)
    plain = unicodedata.normalize("NFKD", spaced).encode("ascii", "ignore").decode().lower()
    return re.findall("[a-z]+|[0-9]+", plain)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


#: Names that say "this is the target" and nothing else.
TARGETS = _set("""
    target label labels y outcome response dependent alvo rotulo desfecho resposta dependente
""")
#: Things that happen to someone, or that something turns out to be.
EVENTS = _set("""
    survived survival survive died death dead alive deceased churn churned attrition exited left
    default defaulted fraud fraudulent spam purchased purchase bought buy buys clicked converted
    subscribed approved approval accepted acceptance admitted admit admission passed pass hired
    promoted placed dropout cancelled canceled diagnosis disease diabetes cancer malignant
    stroke sick species variety cultivar vote choice decision result winner won win play
    satisfied sobreviveu sobrevivente morreu obito cancelou cancelamento evasao evadiu
    inadimplente inadimplencia fraude comprou compra clicou aprovado aprovada aprovacao aprovou
    passou reprovado admitido contratado diagnostico doenca doente maligno especie variedade
    voto escolha decisao resultado situacao venceu jogar
""")
#: Amounts that people set out to predict.
AMOUNTS = _set("""
    price prices sales salary salaries wage wages charges profit revenue rent tip mark marks
    grade grades score scores gpa quality mpg consumption emissions strength yield demand life
    performance preco precos vendas salario lucro faturamento receita aluguel gorjeta nota notas
    pontuacao qualidade consumo emissao emissoes resistencia produtividade rendimento demanda
    expectativa desempenho value valor
""")
#: Amounts that are as often a cause as an effect.
LESSER_AMOUNTS = _set("""
    cost costs expenses amount total count cnt output production rating weight balance volume
    risk satisfaction final custo custos despesa despesas gasto gastos quantidade producao
    avaliacao peso saldo risco satisfacao media
""")
#: Things that are counted, so that a few whole numbers are no classes.
COUNTS = _set("goals children visits rooms errors number gols filhos visitas quartos faltas numero")
#: These say something only as a whole name: `Left-handed` and `Response time` are no outcomes.
ONLY_ALONE = _set("x y left play pass win response dependent dependente")
#: Names for a sorting of the rows, whether or not that is the question.
CLASSES = _set("class classe classification classificacao")
SORTINGS = CLASSES | _set("type tipo category categoria status range faixa")
TIMES = _set("""
    year years yr month day days weekday week quarter season hour hours minute minutes time
    period ano anos mes dia dias semana trimestre estacao hora horas minuto minutos tempo periodo
""") | {"date", "data"}
#: What one predicts from: who, where and when, and what was given or put in.
CIRCUMSTANCES = TIMES - {"date", "data"} | _set("""
    age sex gender male female race ethnicity married marital smoke smoker education experience
    height area size x input dose group treatment name school brand firm company color colour
    region city state country continent district location origin latitude longitude lat lon long
    idade sexo genero raca civil fumante escolaridade experiencia altura tamanho entrada
    grupo tratamento turma escola nome marca empresa cor regiao cidade municipio estado uf pais
    bairro origem
""")
#: What was known beforehand, whatever the rest of the name says.
EARLIER = _set("prev previous prior lag lagged anterior anteriores previa previo")
#: Around another column's name, these mark an older, estimated or transformed copy of it.
REWORKED = _set("""
    last{} lastyear{} lastmonth{} {}lastyear {}lastmonth ultimo{} ultima{} est{} estimated{} pred{}
    predicted{} {}pred {}estimado {}estimada {}previsto {}prevista l{} ln{} log{} {}log {}sq
""")

IDENTIFIERS = _set("id uuid ident identifier identificador identificacao cod codigo code cpf cnpj")
POSTCODES = _set("cep zip zipcode postcode postal")
#: These name an identifier only where few rows share a value.
SERIALS = _set("""
    ticket bilhete phone telefone celular matricula ra serial invoice protocolo rownames obs sku
    isbn
""")
NUMBERS = _set("number no nr num numero")
#: In a short table, a column that counts 1, 2, 3 is a measurement unless it is called so.
SUBJECTS = _set("patient subject participant paciente sujeito participante")
ROW_NAMES = NUMBERS | _set("""
    n i k index row item case student subject participant person sample instant
    indice linha caso aluno participante pessoa amostra
""")
#: Under these, 1:05:30 is a length of time and not a time of day.
DURATIONS = _set("duration duracao tempo time pace ritmo lap elapsed runtime length")
_DATE_NAME = re.compile(
    r".*\b(date|dt|fecha)\b.*|data( (d[aeo]|hora|nasc|venda|compra|pedido|inicio|fim).*)?"
    r"|day|dia|month|mes|ano ?mes|year month|period|periodo|competencia"
)
#: When a form was filled in.
FORM_STAMP = re.compile(
    r"timestamp|time stamp|carimbo.*|(start|completion|submission|last modified) time"
    r"|(submitted|created|updated)( at| on)?|(start|end|recorded|submit) date"
    r"|hora d[ae] (inicio|conclusao|envio|ultima modificacao)|(enviado|criado) em"
)


def names_a_date(name: str) -> bool:
    """`Data da venda` does, and `Data used (MB)` does not."""
    return "(" not in name and bool(_DATE_NAME.fullmatch(" ".join(words_of(name))))
