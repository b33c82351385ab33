// An animator's references, and its settings as text.

#include "engine/host.h"
#include "files/load_context.h"
#include "runtime/animator_core.h"
#include "settings/text.h"

namespace irranim::detail {

AnimatorCore::ReferenceChanges AnimatorCore::takeReferences(const Fields& fields) {
    ReferenceChanges changes{false, false, world_.isSet()};
    for (const Field& field : fields) {
        if (ISceneNode** const* node = std::get_if<ISceneNode**>(&field.value)) {
            if (**node != target_.node()) {
                leaveTarget();
            }
            changes.target = target_.set(std::exchange(**node, nullptr));
        } else if (CollisionQuery** const* query = std::get_if<CollisionQuery**>(&field.value)) {
            changes.world = world_.set(std::exchange(**query, nullptr));
        } else if (CollisionWorld** const* world = std::get_if<CollisionWorld**>(&field.value)) {
            changes.world = world_.set(static_cast<CollisionQuery*>(std::exchange(**world, nullptr)));
        }
    }
    slot.capsule = changes.world ? nullptr : slot.capsule;
    return changes;
}

void AnimatorCore::fillReferences(const Fields& fields) const {
    for (const Field& field : fields) {
        if (ISceneNode** const* node = std::get_if<ISceneNode**>(&field.value)) {
            **node = target_.node();
        } else if (CollisionQuery** const* query = std::get_if<CollisionQuery**>(&field.value)) {
            **query = world_.query();
        } else if (CollisionWorld** const* world = std::get_if<CollisionWorld**>(&field.value)) {
            **world = static_cast<CollisionWorld*>(world_.node());
        }
    }
}

std::vector<SettingInfo> AnimatorCore::list(const Fields& fields) const {
    std::vector<SettingInfo> settings;
    for (const Field& field : fields) {
        SettingInfo& info = settings.emplace_back(field.info());
        const Reference& reference = field.isWorld() ? world_ : target_;
        if (const ISceneNode* node = field.isReference() ? reference.node() : nullptr) {
            info.value = *node->getName() ? node->getName() : referenceText(reference);
        }
    }
    return settings;
}

bool AnimatorCore::edit(Describe fields, std::string_view name, std::string_view value, std::string* error) const {
    const Fields all = fields();
    const auto field =
        std::find_if(all.begin(), all.end(), [&](const Field& f) { return equalIgnoringCase(f.name, name); });
    std::string complaint;
    if (field == all.end()) {
        complaint = "unknown setting " + inQuotes(name);
    } else if (field->isReference()) {
        complaint = std::string(field->name) + " is a reference, which only setSettings() can change";
    } else {
        complaint = field->parse(value) ? firstComplaint(fields()) : field->complaint(value);
    }
    if (error) {
        *error = complaint;
    } else if (!complaint.empty()) {
        report(std::string(kind().name) + ": " + complaint);
    }
    return complaint.empty();
}

} // namespace irranim::detail
