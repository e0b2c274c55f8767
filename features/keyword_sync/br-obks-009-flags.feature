@BR-OBKS-009
Feature: Flags reach OnBase as Y or N
  A flag is a keyword whose code in Imaging is translated to Y or N. Every other keyword passes
  through. There are three flags by default:

  | Keyword             | Is Y if its code is | Y secures documents |
  | CLAIM EXPOSURE FLAG | anything but 0      | no                  |
  | CLAIM SECURED FLAG  | R or T              | yes                 |
  | POLICY SECURED FLAG | not blank           | yes                 |

  An entry in the setting keywords.flags adds a flag, or replaces the one of that name. It lists
  either the codes that give Y or those that give N. It may also say that Y secures documents, which
  the two secured flags do unless their entry says otherwise. A repair never sets such a flag to N
  (OPS-023), and an unsent Y soon becomes critical (OPS-009).

  Each decision stores the entry that it used, so a change of codes leaves old history as it was. To
  apply new codes to old records, send them again (OPS-015).

  Scenario Outline: A flag's code is translated
    Given document counting is on
    And claim "7000001A" has 3 documents
    And its "<keyword>" changed from "?" to <code>
    When the keyword job runs
    Then OnBase is asked to set "<keyword>" to "<sent>" on the documents of claim "7000001A"

    Examples:
      | keyword             | code | sent |
      | CLAIM EXPOSURE FLAG | "0"  | N    |
      | CLAIM EXPOSURE FLAG | "1"  | Y    |
      | CLAIM EXPOSURE FLAG | "00" | Y    |
      | CLAIM SECURED FLAG  | "R"  | Y    |
      | CLAIM SECURED FLAG  | "T"  | Y    |
      | CLAIM SECURED FLAG  | "Y"  | N    |
      | CLAIM SECURED FLAG  | "RT" | N    |
      | POLICY SECURED FLAG | "N"  | Y    |
      | POLICY SECURED FLAG | "  " | N    |
      | CLAIM STATUS        | "R"  | R    |

  Scenario: A site adds a code
    Given the codes "R, T, L" make "CLAIM SECURED FLAG" Y
    And claim "7000001A" has 3 documents
    And its "CLAIM SECURED FLAG" changed from "O" to "L"
    When the keyword job runs
    Then OnBase is asked to set "CLAIM SECURED FLAG" to "Y" on the documents of claim "7000001A"

  Scenario: The history shows the code and the flag
    Given claim "7000001A" has 3 documents
    And its "CLAIM SECURED FLAG" changed from "O" to "R"
    When the keyword job runs
    Then the history of record 1 says "from "O" to "R". As a flag, that is N to Y."
    And the history of record 1 says "[BR-OBKS-004, BR-OBKS-009, BR-OBKS-006, BR-OBKS-008]"
