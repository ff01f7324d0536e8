"""Other languages' words for the English ones by which a message is read."""


def _to_english(**foreign: str) -> dict[str, str]:
    return {word: english for english, words in foreign.items() for word in words.split()}


# Whole words without their accents, none of them English: German, French, Spanish, Portuguese,
# Italian, Dutch, Polish, Czech, Turkish, the Nordic languages and Indonesian.
LATIN_WORDS = _to_english(
    fix="""
        behebe behebt beheben behoben behebung fehlerbehebung fehlerbehebungen fehlerkorrektur
        korrigiere korrigiert korrigieren korrektur repariert repariere gefixt gefixed
        corrige corriger corrigee corriges correctif repare reparer resout resolu
        corregir corregido corregida corregidos corrijo correccion correcciones arregla arreglar
        arreglo arreglos arreglado arreglada soluciona solucionar solucionado resuelve resuelto
        corrigir corrigido corrigida corrigindo corrigi correcao correcoes conserta consertar
        consertado conserto resolvido correggi corregge corretto corretta correzione risolto risolve
        sistemato opgelost gecorrigeerd gerepareerd herstel hersteld
        napraw naprawa naprawiono naprawienie poprawka poprawki poprawiono oprava opraveno oprav
        duzelt duzeltme duzeltildi duzeltmesi giderildi fixa fixat fixad buggfix rattat rattning
        rettet fikset korjaa korjaus korjattu perbaiki perbaikan memperbaiki
    """,
    bug="bogue bugg bugfixing",
    crash="absturz absturze sturzt plantage travamento awaria cokme krasch",
    leak="speicherleck fuite fuga vazamento wyciek geheugenlek",
    wrong="""
        falsch falsche falscher falsches falschen fehlerhaft fehlerhafte incorrecte errone erronee
        incorrecto incorrecta incorreto incorreta errado errada errato errata sbagliato verkeerd
        verkeerde bledny bledne yanlis hatali felaktig
    """,
    error="fehler erreur erreurs errores erro erros errore fout blad bledu chyba chyby hata hatasi",
    typo="""
        tippfehler schreibfehler rechtschreibung rechtschreibfehler coquille coquilles frappe
        orthographe dorthographe ortografia tipografico digitacao refuso refusi battitura typefout
        typfout spelfout literowka literowki literowek preklep preklepu yazim stavfel
    """,
    documentation="dokumentation doku documentacion documentacao documentazione dokumentacji",
    tests="pruebas testes testy testow",
    added="""
        hinzugefugt hinzufugen fuge implementiert ajout ajoute ajouter anade anadir anadido agrega
        agregar agregado adiciona adicionar adicionado adicionando aggiungi aggiunto aggiunta
        toegevoegd voeg dodaj dodano dodanie pridano eklendi ekle tambah
    """,
)

# Stems, found anywhere in a word: Chinese, Japanese, Korean, Russian, Ukrainian, Vietnamese,
# Greek, Arabic, Persian, Hebrew and Thai. The longest that fits is taken.
STEMS = _to_english(
    fix="""
        修复 修復 修正 修补 解决 解決 纠正 直した 直す 고침 해결 исправ фикс почин устран виправ
        sửa_lỗi khắc_phục διόρθωσ إصلاح اصلاح تصحيح رفع_باگ رفع_مشکل תיקון แก้บั๊ก 🐛 🐞
    """,
    bug="缺陷 漏洞 バグ 不具合 버그 باگ באג บั๊ก",
    crash="崩溃 崩潰 闪退 閃退 クラッシュ 落ちる 크래시 падени падает краш вылет",
    leak="泄漏 泄露 洩漏 メモリリーク 누수 утечк",
    deadlock="死锁 死鎖 死循环 デッドロック 無限ループ 데드락 дедлок зависан",
    npe="空指针 空指標 ぬるぽ",
    wrong="""
        报错 失效 不正确 不生效 无法 無法 誤り 오류_수정 에러_수정 문제_수정 잘못된 неверн
        неправильн некорректн не_работа
    """,
    error="错误 錯誤 异常 異常 エラー 오류 에러 ошибк помилк lỗi",
    issue="问题 問題 문제 수정 проблем",
    typo="错别字 錯字 拼写 笔误 誤字 誤記 タイポ 오타 опечат орфограф chính_tả",
    docs="文档 文檔 注释 註釋 ドキュメント 문서 주석 документаци",
    tests="测试 測試 単体テスト テスト 单元测试 테스트 тесты тестов тестах",
    added="新增 添加 增加 实现 支持 追加 実装 추가 구현 добав реализ додан thêm",
    # Words that merely hold one of the stems.
    other="解决方案 префикс суффикс постфикс фиксир фиксац デバッグ 디버그",
    of="を の 了",
)
