# How scripts are written. Texts are Jinja templates. The model sees `instruction` and then the transcript,
# and writes one line at a time. Each line is labelled "Speaker (note):", with a note drawn from the list for
# its move. A note only steers: none of its words reaches a script.
en:
  instruction: >-
    Write a natural spoken conversation between a user and a friendly voice assistant, about {{ topic }}.
    {{ scenario }}{% if persona %} The user is {{ persona }}.{% endif %}
    {%- if tools %} The assistant can operate the user's devices and look things up.{% endif %}
    They talk casually, in short sentences. The assistant gives concrete advice, one point at a time, and
    always responds to what the user has just said.
  user: User
  assistant: Assistant
  notes:
    open: [explains what they need, asks for help]
    follow:
      - asks a follow-up question
      - asks how to do that
      - mentions a difficulty
      - adds a detail about their own situation
      - asks for an alternative
      - reacts, then asks about something related
    respond: [answers the question]
    # In place of `follow` where there are tools, since a request here would get no call.
    remark: [makes small talk and asks for nothing, mentions their plans for later and asks for nothing]
    interrupt:
      - interrupts with a new question
      - interrupts to add an important detail about themselves
      - interrupts to ask for something different
      - interrupts to mention a problem
    close: [says thanks and what they will do now]
    answer: [answers briefly, answers directly, gives one tip]
    explain: [explains in two sentences, answers and gives the reason]
    probe: [answers briefly, then asks a short question]
    resume: [responds to the interruption]
    farewell: [says goodbye in a few words]
    request: ["asks the assistant to {{ task }}{% if details %}, mentioning the {{ details }}{% endif %}"]
    another: ["also asks the assistant to {{ task }}{% if details %}, mentioning the {{ details }}{% endif %}"]
    confirm: [tells the user the result]
    delegate: ["asks the assistant to work on something in the background, mentioning the {{ details }}"]
    started: [says that it has started and will report back]
    steer: [adds one requirement for the background task]
    inquire: [asks how the background task is going]
    permission: [says that the background task needs permission for one step and asks whether to allow it]
    consent: [answers the question]
    cancel: [tells the assistant to cancel the background task]
    report: [says that the background task is done and gives the result]
  # The user's answers to a request for permission. They are said as they stand, so that the call matches them.
  consents:
    allow_once: ["Yes, but just this once.", "Okay, only this time.", "Go ahead, but ask me again next time."]
    allow_session: ["Yes, and you needn't ask again.", "Sure, allow that from now on.", "Yes, every time."]
    deny: ["No, don't do that.", "No, leave that step out.", "I'd rather you didn't."]
  # For `talkover grow`, which shows a few seeds under these labels and has the model add one.
  grow: >-
    List everyday situations in which someone talks to a voice assistant. Make each one about a completely
    different subject from the others.
  topic: Topic
  scenario: Situation
  persona: The user is
  correction: ", no,"
  # A request's arguments are made up first: `example` asks for one, and `argument` picks out its words.
  example: "(Next the user wants to {{ task }}.) Example of a {{ name }}{% if description %} ({{ description }}){% endif %}:"
  argument: "{{ function }}: {{ name }} ="
  plan: "Log, next step ({{ function }}), as an imperative:"
  result: "Log, outcome of {{ function }}:"
zh:
  instruction: >-
    写一段用户和友好的语音助手之间自然的中文口语对话，话题是{{ topic }}。{{ scenario }}
    {%- if persona %}用户是{{ persona }}。{% endif %}
    {%- if tools %}助手可以操作用户的设备，也可以查询信息。{% endif %}
    双方说话随意，句子简短。助手每次只给一条具体的建议，并且总是回应用户刚说的话。
  user: 用户
  assistant: 助手
  notes:
    open: [说明自己的需要, 请求帮助]
    follow: [追问一个问题, 问具体怎么做, 提到一个困难, 补充自己的情况, 问有没有别的办法]
    respond: [回答问题]
    remark: [随便聊一句，不提要求, 说说接下来的安排，不提要求]
    interrupt: [打断并提出新问题, 打断并补充重要情况, 打断并提出别的要求]
    close: [道谢并说接下来要做什么]
    answer: [简短回答, 直接回答, 给一条建议]
    explain: [用两句话解释, 回答并说明理由]
    probe: [简短回答，再问一个小问题]
    resume: [回应用户的插话]
    farewell: [简短道别]
    request: ["请助手做这件事：{{ task }}{% if details %}，并说出{{ details }}{% endif %}"]
    another: ["再请助手做这件事：{{ task }}{% if details %}，并说出{{ details }}{% endif %}"]
    confirm: [告诉用户结果]
    delegate: ["请助手在后台做一件事，并说出{{ details }}"]
    started: [说已经开始，完成后会汇报]
    steer: [给后台任务补充一个要求]
    inquire: [问后台任务进展如何]
    permission: [说后台任务有一步需要许可，问是否允许]
    consent: [回答问题]
    cancel: [让助手取消后台任务]
    report: [说后台任务完成了，并给出结果]
  consents:
    allow_once: [可以，不过就这一次。, 这次可以，下次再问我。]
    allow_session: [可以，以后不用再问了。, 行，以后都允许。]
    deny: [不行，别这么做。, 不要，这一步跳过。]
  grow: 列出人们和语音助手交谈的日常情景。每个情景的主题都要和其他的完全不同。
  topic: 话题
  scenario: 情景
  persona: 用户是
  correction: ，不对，
  example: "（接下来用户想要：{{ task }}。）{{ name }}{% if description %}（{{ description }}）{% endif %}的一个例子："
  argument: "{{ function }}：{{ name }} ="
  plan: "日志，下一步（{{ function }}），几个字："
  result: "{{ function }}的结果，几个字："
