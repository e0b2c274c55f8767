"""Sign-in by a fixed header. WS-Security travels in the envelope, so it is OnBase's adapter's."""

import base64

from adapters.http.remote import SignIn


def sign_in_headers(sign_in: SignIn | None) -> dict[str, str]:
    match sign_in:
        case SignIn(method="basic", username=str(username), secret=str(password)):
            pair = base64.b64encode(f"{username}:{password}".encode()).decode()
            return {"Authorization": f"Basic {pair}"}
        case SignIn(method="bearer", secret=str(token)):
            return {"Authorization": f"Bearer {token}"}
        case SignIn(method="header", header=str(name), secret=str(token)):
            return {name: token}
    return {}
