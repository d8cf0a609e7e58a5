"""The words that the model knows beforehand. None belongs to one subject."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Lemmas that make a label a part of the site, not of its subject.
INTERFACE_WORDS = _set("""
    вход регистрация авторизация логин пароль аккаунт профиль кабинет корзина избранное закладка сравнение меню
    навигация главная поиск сортировка фильтр подписка подписчик рассылка уведомление реклама cookie куки опрос
    конфиденциальность соглашение комментарий отзыв ответ вопрос сообщение ошибка ссылка соцсеть подробнее далее назад
    еще доставка самовывоз курьер оплата заказ рассрочка промокод бонус возврат поддержка звонок контакт
    внимание примечание пример фото видео ваш наш мой вы мы я ты это также все здесь тут сайт партнер
    печатный похожий популярный другой хороший отличный нормальный выгодный ближайшие следующий предыдущий
    login log sign register password username account cart basket wishlist bag checkout menu navigation home search
    sort filter subscribe newsletter advertisement sponsor privacy copyright comment reply question message error
    link share tweet print email e-mail more next previous back related similar shipping ship delivery payment
    order coupon help contact faq note tip example photo video click view see show hide add buy shop browse select
    choose enter find read write compare save send go your our my you we i this all here please qty
    apply nearby tool
""")
# Labels that head a section or a moment, and so name no value, where they are its main word.
SECTION_WORDS = _set("""
    характеристика информация параметр свойство статистика каталог раздел новость статья список итог итого всего шаг
    сегодня завтра вчера сейчас утро вечер ночь днем утром вечером ночью деталь подробность обзор мин макс
    новый новинка
    specification spec detail information info overview summary news today tomorrow yesterday now total step review
""")
CALENDAR_WORDS = _set("""
    январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь понедельник вторник среда четверг
    пятница суббота воскресенье пн вт ср чт пт сб вс january february march april june july august september october
    november december monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
""")

# Nouns that name a property of almost anything.
PROPERTY_NOUNS = _set("""
    название наименование имя заголовок описание тип вид класс категория статус состояние назначение модель марка бренд
    серия версия код номер артикул индекс цена стоимость сумма скидка количество число доля процент уровень степень
    рейтинг оценка год дата время срок период возраст длительность продолжительность размер габарит длина ширина высота
    глубина толщина диаметр площадь объем вес масса расстояние скорость температура давление мощность плотность частота
    направление цвет форма формат материал состав содержание страна регион город адрес место язык автор производитель
    изготовитель источник наличие способ метод условие
    name title description type kind class category status condition model brand series version code number id sku
    index price cost amount discount count rate level rating score year date time period age duration size dimension
    length width height depth diameter area volume weight distance speed temperature pressure power capacity frequency
    direction color colour format material country region city address location place language author manufacturer
    source availability
""")

# Whole names that mean the same; the first stands for them all when names are compared.
SYNONYMS = (
    ("цена", "стоимость"),
    ("название", "наименование", "заголовок"),
    ("вес", "масса"),
    ("размер", "габариты"),
    ("рейтинг", "оценка", "средняя оценка", "средний балл"),
    ("количество оценок", "проголосовало", "голоса", "всего голосов"),
    ("производитель", "изготовитель"),
    ("бренд", "марка", "торговая марка"),
    ("страна производства", "страна производитель", "страна изготовитель", "страна происхождения"),
    ("год выпуска", "год производства"),
    ("дата", "дата публикации", "опубликовано"),
    ("продолжительность", "длительность"),
    ("теги", "тэги", "метки"),
    ("описание", "аннотация"),
    ("price", "cost"),
    ("title", "name", "headline"),
    ("size", "dimensions"),
    ("color", "colour"),
    ("phone", "telephone", "tel"),
)

# Words that change what is meant: an old price is not the price.
CONTRASTS = _set("""
    старый прежний минимальный максимальный оригинальный альтернативный ощущение ощущаться
    old former min minimum max maximum original alternative feel
""")

# What ties a property to its value in a sentence, and what may stand between that and the number.
LINKING_WORDS = _set("""
    — – - : = составлять составить достигать достигнуть достичь равный равняться превышать превысить быть ожидаться
    насчитывать оцениваться колебаться держаться подняться опуститься повыситься понизиться вырасти снизиться упасть
    be reach measure stand total average exceed rise fall drop
""")
PROPERTY_VERBS = {"стоить": "price", "весить": "weight", "длиться": "duration", "cost": "price", "weigh": "weight"}
HEDGES = _set("""
    около примерно приблизительно порядка почти более менее свыше всего лишь не от до в на
    about around approximately nearly almost over under up to at from only just roughly will of
""")

# Words that only say what of a thing is measured: «скорость ветра» may be written «ветер».
MEASURE_NOUNS = _set("скорость количество число сумма уровень тип вид speed number amount level type") | {"средний"}

# What a value with no label is called, in Russian, by the English name that markup and class names give it.
RUSSIAN_NAMES = {
    "title": "название", "headline": "заголовок", "description": "описание", "price": "цена",
    "old price": "старая цена", "availability": "наличие", "rating": "рейтинг", "rating count": "количество оценок",
    "author": "автор", "date": "дата", "brand": "бренд", "manufacturer": "производитель", "model": "модель",
    "sku": "артикул", "category": "категория", "tags": "теги", "color": "цвет", "material": "материал", "weight": "вес",
    "width": "ширина", "height": "высота", "depth": "глубина", "size": "размер", "duration": "продолжительность",
    "production year": "год выпуска", "start date": "дата начала", "end date": "дата окончания", "address": "адрес",
    "city": "город", "country": "страна", "phone": "телефон", "text": "текст",
    "temperature": "температура", "pressure": "давление", "area": "площадь", "volume": "объём", "power": "мощность",
}  # fmt: skip

# Words in class names and ids of the blocks around a page's own content.
ASIDE_CLASSES = _set("""
    nav navbar navigation menu submenu footer breadcrumb breadcrumbs crumbs sidebar comment comments review reviews
    related similar recommend recommended recommendations viewed cookie cookies modal popup dropdown tooltip cart basket
    banner ad ads advert promo social share login auth subscribe newsletter delivery shipping payment pagination legend
    bestsellers sellers popular
""")
LABEL_CLASSES = _set("label key name title caption term param property prop attr head heading")
