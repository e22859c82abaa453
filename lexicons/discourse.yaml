# Words that tell how a turn hangs on the one before it. Model-written. Each list is separated by spaces;
# "_" joins the words of a phrase.
en:
  # Too ordinary to show that a speaker knows something. Endings such as -s, -ed and -ing are implied.
  common: >-
    a about above actually after again ago ahead all almost along already alright also always am an and
    another any anyone anything anyway appreciate are aren't around as ask at available away awesome back bad
    be because been before being best better between big bit both bring but by bye call came can can't cannot
    care certainly change check choose come cool could couldn't course day definitely detail did didn't
    different do does doesn't doing don't done down during each easy either else enjoy enough even ever every
    everything exactly excellent far feel few find fine first for found from get give glad go going gone good
    goodbye got great guess had happy has have haven't having he hear hello help helpful her here hey hi him
    his hmm hope how however i idea if in information instead interest into is isn't it its just keep kind
    know last least less let like little long look lot love made make many may maybe me mean might mind more
    most much must my need never new next nice no none nope not nothing now of off often oh ok okay on once one
    only option or other our out over own part perfect perhaps place plan please possible prefer pretty
    probably problem put question quite rather ready really recommend right said same say see seem she should
    shouldn't since so some someone something sometimes soon sorry sound start still such suggest suggestion
    sure take talk tell than thank that the their them then there these they thing think this those though
    thought through time to today together too try uh um under until up us use usually very wait want was
    wasn't way we welcome well went were what whatever when where whether which while who why will wish with
    without won't wonder wonderful work worry would wouldn't wow yeah yep yes yet you your yourself
  # A hesitation falls most often after one of these.
  leading: >-
    a about an and at because but for from if in is like my need of on or some the to want was with
  # A turn that opens with one of these answers or accepts what was just said.
  answers: >-
    yes yeah yep yup ya no nope not sure correct right exactly perfect that's that_is that_would that_will
    that_works that_sounds sounds it's it_is it_sounds this_is confirmed actually sorry nothing
  # A turn with one of these points back at something.
  pointing: it its they them their that there this those these one else other another others anything
  # A sentence that opens with one of these asks for something of its own.
  requests: >-
    what what's where where's when which who how is are do does can could would will please find show tell
    give get book play search look check make set add send buy reserve also i_want i_need i'd_like
    i_would_like i_also i_wish i'm_looking i_am_looking
  refusals: >-
    as_an_AI as_a_language_model an_AI_language i'm_an_AI i_am_an_AI text-based i_can't_assist i_cannot_assist
    i_can't_help_with_that i_cannot_help_with_that i_can't_fulfill i_cannot_fulfill i_don't_have_the_ability
    i_don't_have_personal i_don't_have_real-time i_don't_have_access_to_real-time i'm_unable_to_assist
    i_am_unable_to_assist i'm_not_able_to_assist i_am_not_able_to_assist i'm_unable_to_help_with_that
    i_can't_comply i_cannot_comply i_must_decline i_have_to_decline i_must_refuse i_won't_help_with
    my_guidelines my_programming my_training_data my_knowledge_cutoff i'm_not_programmed i_am_not_programmed
    i'm_just_an_AI i'm_only_an_AI i'm_a_language_model i_am_a_language_model as_an_artificial_intelligence
    i'm_just_a_computer i'm_just_a_chatbot i_do_not_have_the_ability i_don't_have_the_capability
    i_do_not_have_personal i_don't_have_feelings i_don't_have_a_physical i_can't_browse i_cannot_browse
zh:
  common: >-
    的 了 吗 呢 吧 啊 呀 哦 嗯 嘛 啦 哈 呗 我 你 您 他 她 它 们 这 那 哪 是 有 在 和 与 就 都 也 还 很 太 不 没 好
    一 个 下 些 家 要 想 能 可 以 会 去 来 给 帮 请 问 看 说 谢 行 对 什 么 怎 样 多 少 再 找 推 荐 知 道 告 诉 里 儿 得 到
  leading: 想 要 去 在 和 是 找 给 把 个
  answers: 是 对 不 没 行 可以 那就 就
  pointing: 它 他 这 那 该 其 别的 还有 周边
  requests: 请 帮 给 能 麻烦 我想 我要 我还 另外 再
  refusals: 作为一个人工智能 作为人工智能 作为一个语言模型 作为AI 我是一个人工智能 我无法协助
