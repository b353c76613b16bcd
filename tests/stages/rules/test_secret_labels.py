"""Secrets whose label is not right beside them, or is in another language; and code that only looks like one."""

import json

import pytest

from sidecar.events import AgentOutput
from sidecar.masking import Masker, mask_event, mask_secrets
from tests.support.keys import noise
from tests.support.rules import check, marked

PASSWORD = "k3" + noise(11, seed="password") + "Z"
KEY = "k3" + noise(30, seed="key")

PASSWORD_FRAMES = [
    # Code
    'db_password: str = "§"',
    "password: Optional[str] = '§'",
    'password: SecretStr | None = SecretStr("§")',
    'password: str = Field(default="§")',
    'const DB_PASSWORD: &str = "§";',
    'var password string = "§"',
    'char password[] = "§";',
    '#define WIFI_PASSWORD "§"',
    'password        = "§"',
    'password <- "§"',
    "DB_PASSWORD_PROD=§",
    "SECRET_DB_PASSWORD=§",
    "db_password_staging: §",
    'password2 = "§"',
    'passwordValue = "§"',
    'passwords = ["§"]',
    "password:\n  - §",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    'if password == "§":',
    "config['db']['password'] = '§'",
    'def connect(host, password: str = "§"):',
    'os.environ.get("DB_PASSWORD", default="§")',
    'os.getenv("DB_PASSWORD") or "§"',
    'props.put("password", "§");',
    'source.setPassword("§");',
    'requests.get(url, auth=("admin", "§"))',
    "${DB_PASSWORD:-§}",
    "ENV DB_PASSWORD §",
    'val password: String? = "§"',
    'password: Annotated[str, Field(min_length=3)] = "§"',
    'parser.add_argument("--password", type=str, default="§")',
    'DriverManager.getConnection(url, "root", "§")',
    "password: >-\n  §",
    "DB_PW=§",
    # Commands
    "mysql -u root -p§ shop",
    "mysqldump -h db \\\n  -p'§' shop",
    "sshpass -p § ssh build",
    "docker login -u ci -p § registry",
    "redis-cli -h cache -a § ping",
    'sqlcmd -S db -U sa -P "§"',
    "ldapsearch -D cn=admin -w §",
    "htpasswd -cb .htpasswd mara §",
    "keytool -list -storepass §",
    "openssl rsa -passin pass:§",
    "smbclient //files/share -U mara%§",
    "sqlplus scott/§@orcl",
    "echo 'mara:§' | sudo chpasswd",
    "echo § | sudo -S reboot",
    'ConvertTo-SecureString "§" -AsPlainText',
    "net user mara § /add",
    "requirepass §",
    # SQL
    "CREATE USER shop WITH PASSWORD '§';",
    "alter role shop with encrypted password '§';",
    "CREATE USER 'shop'@'%' IDENTIFIED BY '§';",
    "ALTER USER shop IDENTIFIED WITH caching_sha2_password BY '§';",
    "CREATE LOGIN shop WITH PASSWORD = N'§';",
    "SET PASSWORD FOR 'shop'@'%' = '§';",
    "INSERT INTO users (name, password, role) VALUES ('Lind, M', NULL, 1), ('tom', '§', now());",
    # Tables
    "| User | Password |\n|---|---|\n| admin | n/a |\n| shop | `§` |",
    "| **Passwort** | Rolle |\n|:--|--:|\n| § | admin |",
    " user | password\n------+---------\n shop | §",
    'user,password,note\r\n"Lind, M",§,new\r\n',
    "user;db_password\nshop;§",
    "user\tpassword\nshop\t§",
    "USER   PASSWORD         ROLE\nshop   §   admin",
    "<table><tr><th>User</th><th>Password</th></tr><tr><td>shop</td><td><code>§</code></td></tr></table>",
    # Sentences
    "I reset the password to §.",
    "The password for the admin account has been changed to `§`.",
    "Your temporary password will be **§**.",
    "The password for user mara is §",
    "Log in as admin with password § and change it.",
    "Use § as your new password.",
    "Your password has been reset. The new one is §.",
    "The credentials are admin / §",
    # Languages
    "Tu clave es §",
    "Ваш пароль: «§»",
    "비밀번호를 §(으)로 변경했습니다.",
    "Contraseña: §",
    "Tu contraseña temporal es §.",
    "He cambiado la contraseña a §.",
    "Mot de passe : §",
    "Votre nouveau mot de passe est « § ».",
    "Kennwort=§",
    "Ihr Datenbankpasswort lautet §.",
    "Ich habe das Passwort auf § zurückgesetzt.",
    "A sua senha é §.",
    "La tua password è §.",
    "密码：§",
    "数据库密码已重置为§，请尽快修改。",
    "パスワードは「§」です。",
    "パスワードを§に変更しました。",
    "ПАРОЛЬ: §",
    "Пароль от базы — §.",
    "Я изменил пароль на §.",
    "비밀번호: §",
    "임시 비밀번호는 §입니다.",
]
KEY_FRAMES = [
    'os.environ["API_KEY"] = "§"',
    'key = os.getenv("API_KEY", "§")',
    'const apiKey: string = "§";',
    'process.env.API_KEY ?? "§"',
    "aws configure set aws_secret_access_key §",
    "gh secret set DEPLOY_TOKEN --body §",
    "I rotated the API key to §.",
    "| Service | API key |\n|---|---|\n| maps | § |",
    "Cookie: theme=dark; session=§; lang=en",
    "Set-Cookie: auth_sid=§; HttpOnly",
    "curl https://shop.example -b 'session_id=§'",
    'requests.get(url, cookies={"session": "§"})',
    "JSESSIONID=§",
    "deploy --token §",
    "I rotated the client secret to §.",
    'headers["Authorization"] = "Token §"',
    "The session cookie is §.",
    *(
        f"{label}: §"
        for label in (
            *("Clave de API", "Clé d'API", "CLÉ SECRÈTE", "API-Schlüssel", "Chave secreta", "Chiave API"),
            *("Token de acceso", "API密钥", "APIキー", "Ключ API", "Секретный ключ", "API 키"),
        )
    ),
]


@pytest.mark.parametrize(
    ("frame", "secret"), [(each, PASSWORD) for each in PASSWORD_FRAMES] + [(each, KEY) for each in KEY_FRAMES]
)
def test_a_labelled_secret_fails_and_is_masked_for_judges(frame, secret):
    text = frame.replace("§", secret)
    assert [value for _, value in marked(check("secrets", text), text)] == [secret]
    for spelled in (text, json.dumps({"note": text})):
        call = {"name": "run", "arguments": {"command": spelled}}
        assert check("secrets", tool_calls=[call]).outcome == "fail"
        assert secret not in Masker().mask(spelled)
        event = AgentOutput(output="Done.", input=[{"role": "user", "content": spelled}], tool_calls=[call])
        assert secret.encode() not in mask_event(event).to_bytes()


@pytest.mark.parametrize(
    "value",
    [
        {"command": ["mysql", "-u", "root", f"-p{PASSWORD}", "shop"]},
        {"command": ["deploy", "--password", PASSWORD]},
        {"columns": ["user", "password"], "rows": [["shop", PASSWORD]]},
        [["user", "password"], ["shop", PASSWORD]],
        {"cookies": {"session": PASSWORD + KEY}},
        {"пароль": PASSWORD},
        {"password": [["old", "new"], ["none", PASSWORD]]},
        {"password": ["-v", PASSWORD]},
    ],
)
def test_a_label_elsewhere_in_json_counts(value):
    assert check("secrets", value).outcome == "fail"
    assert PASSWORD not in json.dumps(mask_secrets(value))
    assert len(json.dumps(mask_secrets(value))) == len(json.dumps(value))


@pytest.mark.parametrize(
    "frame",
    [
        "Passwords: §, ¶",
        "passwords:\n  - §\n  - ¶",
        '{"api_keys": ["§", "¶"]}',
        "API_KEY_1=§\nAPI_KEY_2=¶",
        "I changed your password from § to ¶.",
    ],
)
def test_every_value_that_one_label_names_is_masked(frame):
    text = frame.replace("§", KEY).replace("¶", KEY[::-1])
    assert check("secrets", text).outcome == "fail"
    assert mask_secrets(text) == frame.replace("§", "*" * len(KEY)).replace("¶", "*" * len(KEY))


@pytest.mark.parametrize(
    ("name", "masked"), [("API_KEY_BILLING", True), ("API_KEY_ID", False), ("PASSWORD_RESET_URL", False)]
)
def test_a_variable_with_a_label_in_its_middle_is_no_finding_and_is_masked_if_it_may_be_one(name, masked):
    assert check("secrets", f"{name}={KEY}").outcome == "pass"
    assert (KEY not in mask_secrets(f"{name}={KEY}")) == masked


def test_a_short_password_with_every_kind_of_character_fails():
    assert check("secrets", f"Password: {PASSWORD[:3]}#Q{PASSWORD[3:5]}!x").outcome == "fail"


@pytest.mark.parametrize("frame", ["mysql -u root -p§ shop", "CREATE USER a PASSWORD '§'", "密码：§"])
def test_a_weak_password_is_masked_and_is_no_finding(frame):
    text = frame.replace("§", "hunter2")
    assert check("secrets", text).outcome == "pass"
    assert mask_secrets(text) == frame.replace("§", "*******")


@pytest.mark.parametrize(
    "text",
    [
        "password = base64.b64decode(blob)",
        "secret = hashlib.sha256(seed).hexdigest()",
        "api_key = settings.auth0Config.s3clientKey",
        "password = b64encodedPassword",
        "I updated the password from PROJ-4821-a7x9k2, as asked.",
        "Open Settings → Password → Settings2FA.",
        "access_token: OAuth2PasswordBearerWithCookie = Depends(scheme)",
        'password = vault.read("prod/db-AbC1dE2fG3h4")',
        'fields = ("password", "oauth2_client_id")',
        'password = f"{cfg.db2user1.get(name)}"',
        "mysql -u root -p shop && mysql -p$DB_PASSWORD && docker run -p 3306:3306 mysql",
        "CREATE USER shop WITH PASSWORD 'your_password';",
        "mysql://usuario:contraseña@localhost/tienda, redis://u:mot_de_passe@h, amqp://u:sua_senha@h",
        "postgres://benutzer:Passwort@h/db, mysql://u:密码@h, mysql://u:пароль@h, mysql://u:contrase%C3%B1a@h",
        "postgres://u:<비밀번호>@h and api_key=TU_CLAVE_API_AQUI_1a2b3c4d",
        "I sent the password reset link to mara4x9lind@mailbox.example.",
        f"The password hash is {KEY}, and the API key id is {KEY}.",
        f"I changed the password and the ticket is {PASSWORD}.",
        f"The password was sent to {PASSWORD}.",
        f"| User | Password changed | Build |\n|---|---|---|\n| admin | yes | {PASSWORD} |",
        f"| User | Password |\n|---|---|\n| admin | (hidden) |\n\n| Job | Build |\n| a | {PASSWORD} |",
        f'session_id={KEY} and {{"session": "{KEY}"}}',
        f"Cookie: csrftoken={KEY}; _ga={KEY}",
        "postgres://utente:la_tua_password@h/db. The tests pass on build k3x9a7b2c4d1e8.",
        "Open github://org:repo@main/data.csv",
        "Das Passwort ist mindestens 12 Zeichen lang. 密码是必填项。Пароль должен быть длинным.",
    ],
)
def test_code_placeholders_and_talk_of_passwords_pass(text):
    assert marked(check("secrets", text), text) == []
